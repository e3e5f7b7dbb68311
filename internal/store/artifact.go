package store

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"regexp"
	"strings"
)

// Digest is "sha256:" and 64 hexadecimal digits.
type Digest string

var digestPattern = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)

// DigestOf hashes data.
func DigestOf(data []byte) Digest { return Digest(fmt.Sprintf("sha256:%x", sha256.Sum256(data))) }

// Short is the first twelve digits, for messages.
func (d Digest) Short() string {
	digits := strings.TrimPrefix(string(d), "sha256:")
	return digits[:min(12, len(digits))]
}

// Kind is a sort of artifact, and the folder that holds it.
type Kind string

// The kinds of artifact.
const (
	Datasets Kind = "datasets"
	Models   Kind = "models"
	Studies  Kind = "studies"
	Reports  Kind = "reports"
)

// Kinds lists them all.
var Kinds = []Kind{Datasets, Models, Studies, Reports}

// Key is where an artifact lies within its namespace.
func (k Kind) Key(digest Digest) string {
	extension := ".json"
	if k == Datasets {
		extension = ".parquet"
	}
	return string(k) + "/" + strings.TrimPrefix(string(digest), "sha256:") + extension
}

// Artifact identifies a stored file.
type Artifact struct {
	Digest Digest `json:"digest"`
	Size   int    `json:"size"`
}

// Save stores what encode gives under its digest, which also repairs a damaged copy.
func (s Space) Save(ctx context.Context, kind Kind, encode func() ([]byte, error)) (Artifact, error) {
	data, err := encode()
	if err != nil {
		return Artifact{}, err
	}
	artifact := Artifact{Digest: DigestOf(data), Size: len(data)}
	s.use(kind.Key(artifact.Digest))
	return artifact, s.write(ctx, kind.Key(artifact.Digest), data, false)
}

// Load reads an artifact, checks it and decodes it.
func Load[T any](ctx context.Context, space Space, kind Kind, digest Digest, decode func([]byte) (*T, error)) (*T, error) {
	data, err := space.Get(ctx, kind, digest)
	if err != nil {
		return nil, err
	}
	return decode(data)
}

// Get reads an artifact and checks it.
func (s Space) Get(ctx context.Context, kind Kind, digest Digest) ([]byte, error) {
	key, err := s.locate(kind, digest)
	if err != nil {
		return nil, err
	}
	data, err := s.read(ctx, key)
	if err == nil && DigestOf(data) != digest {
		return nil, s.damaged(key)
	}
	return data, err
}

// Copy is Get without holding the artifact in memory. Damage shows only at the end, so Check comes first where
// that matters.
func (s Space) Copy(ctx context.Context, w io.Writer, kind Kind, digest Digest) error {
	key, err := s.locate(kind, digest)
	if err != nil {
		return err
	}
	content, hash := s.stream(ctx, key), sha256.New()
	defer content.Close()
	_, err = io.Copy(io.MultiWriter(w, hash), content)
	if err == nil && Digest(fmt.Sprintf("sha256:%x", hash.Sum(nil))) != digest {
		return s.damaged(key)
	}
	return err
}

// Check is Get without the bytes. It skips reading what it has checked before and finds unchanged.
func (s Space) Check(ctx context.Context, kind Kind, digest Digest) error {
	key, err := s.locate(kind, digest)
	if err != nil {
		return err
	}
	current, err := s.stat(ctx, key)
	if known, _ := s.store.verified.Load(s.prefix + key); err != nil || known == current {
		return err
	}
	if err := s.Copy(ctx, io.Discard, kind, digest); err != nil {
		return err
	}
	s.store.verified.Store(s.prefix+key, current)
	return nil
}

// locate returns an artifact's key, and keeps Prune from it.
func (s Space) locate(kind Kind, digest Digest) (string, error) {
	if !digestPattern.MatchString(string(digest)) {
		return "", fmt.Errorf("%q is not a digest, and so is %w", digest, ErrMissing)
	}
	s.use(kind.Key(digest))
	return kind.Key(digest), nil
}

// damaged is the error for a key whose content does not match its digest. The next Check reads it again.
func (s Space) damaged(key string) error {
	s.store.verified.Delete(s.prefix + key)
	return fmt.Errorf("%s is %w", key, ErrDamaged)
}
