package apiserver

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"time"

	"k8s.io/client-go/util/keyutil"
)

const (
	accessFile = "access.json"
	// certificateLife outlasts any installation, since clients trust this one certificate and no renewal.
	certificateLife = 100 * 365 * 24 * time.Hour
)

var loopback = net.IPv4(127, 0, 0, 1)

// access is how clients reach the server. It is kept in the state directory, so that they outlast a restart.
type access struct {
	Port        int    `json:"port"`
	Token       string `json:"token"`
	Certificate []byte `json:"certificate"`
	Key         []byte `json:"key"`
}

// openAccess listens where the last start did. If another program has that port now, or the record of it is
// damaged, it begins afresh.
func openAccess(stateDir string) (access, net.Listener, error) {
	if stateDir == "" {
		return newAccess()
	}
	path := filepath.Join(stateDir, accessFile)
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return access{}, nil, err
	}
	if kept := (access{}); json.Unmarshal(text, &kept) == nil && kept.whole() {
		if listener, err := listen(kept.Port); err == nil {
			return kept, listener, nil
		}
	}
	fresh, listener, err := newAccess()
	if err != nil {
		return access{}, nil, err
	}
	text, err = json.Marshal(fresh)
	if err := cmp.Or(err, os.WriteFile(path, text, 0o600)); err != nil {
		return access{}, nil, errors.Join(err, listener.Close())
	}
	return fresh, listener, nil
}

func listen(port int) (net.Listener, error) {
	return net.Listen("tcp", fmt.Sprint(loopback, ":", port))
}

func (a access) whole() bool {
	_, err := tls.X509KeyPair(a.Certificate, a.Key)
	return err == nil && a.Token != "" && a.Port != 0
}

func newAccess() (a access, listener net.Listener, err error) {
	if a.Certificate, a.Key, err = selfSigned(); err != nil {
		return a, nil, err
	}
	if listener, err = listen(0); err != nil {
		return a, nil, err
	}
	a.Port, a.Token = listener.Addr().(*net.TCPAddr).Port, rand.Text()
	return a, listener, nil
}

// selfSigned uses an elliptic key, since making an RSA one would take half of a short command's time.
func selfSigned() (certificate, key []byte, err error) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, nil, err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "flare"}, DNSNames: []string{"localhost"}, IPAddresses: []net.IP{loopback},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(certificateLife),
		KeyUsage: x509.KeyUsageDigitalSignature | x509.KeyUsageCertSign, IsCA: true, BasicConstraintsValid: true,
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	if err != nil {
		return nil, nil, err
	}
	key, err = keyutil.MarshalPrivateKeyToPEM(private)
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}), key, err
}
