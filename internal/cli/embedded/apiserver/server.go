// Package apiserver runs a real Kubernetes API server, for custom resources only, inside this process.
// It has no Events, Secrets, Leases or garbage collection.
package apiserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	apiextensions "k8s.io/apiextensions-apiserver/pkg/apiserver"
	crdoptions "k8s.io/apiextensions-apiserver/pkg/cmd/server/options"
	crdopenapi "k8s.io/apiextensions-apiserver/pkg/generated/openapi"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/apiserver/pkg/authentication/authenticatorfactory"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/authorization/authorizerfactory"
	"k8s.io/apiserver/pkg/endpoints/discovery/aggregated"
	"k8s.io/apiserver/pkg/endpoints/openapi"
	"k8s.io/apiserver/pkg/endpoints/request"
	generic "k8s.io/apiserver/pkg/server"
	"k8s.io/apiserver/pkg/server/dynamiccertificates"
	genericoptions "k8s.io/apiserver/pkg/server/options"
	"k8s.io/apiserver/pkg/util/webhook"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/component-base/compatibility"
)

// Server is a running API server with the flare kinds installed. It listens on loopback.
type Server struct {
	// Config lets a client in with every right.
	Config *rest.Config

	api  *generic.GenericAPIServer
	db   *database
	stop func() error
}

// Start keeps its objects, port and credentials in stateDir across restarts, or nowhere if that is empty.
func Start(ctx context.Context, stateDir string) (*Server, error) {
	db, err := startDatabase(ctx, stateDir)
	if err != nil {
		return nil, err
	}
	server := &Server{db: db}
	if err := server.build(stateDir); err != nil {
		db.close()
		return nil, fmt.Errorf("setting up the local API server: %w", err)
	}

	// The server outlives ctx, so that its clients can shut down first.
	serving, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stopped := make(chan error, 1)
	prepared := server.api.PrepareRun()
	go func() { stopped <- prepared.RunWithContext(serving) }()
	server.stop = func() error { cancel(); return <-stopped }

	// Stopping the server before its start-up hooks have run would make it exit the process.
	if err := installKinds(serving, server.Config); err != nil {
		return nil, errors.Join(fmt.Errorf("installing the flare kinds: %w", err), server.Close())
	}
	return server, nil
}

func (s *Server) build(stateDir string) error {
	access, listener, err := openAccess(stateDir)
	if err != nil {
		return err
	}
	options := crdoptions.NewCustomResourceDefinitionsServerOptions(io.Discard, io.Discard)
	storage, serving := options.RecommendedOptions.Etcd, options.RecommendedOptions.SecureServing
	storage.StorageConfig.Transport.ServerList = []string{s.db.socket.String()}
	storage.EnableWatchCache = false // while it fills, it turns clients away for a second
	serving.Listener, serving.BindAddress = listener, loopback
	serving.ServerCert.GeneratedCert, err = dynamiccertificates.NewStaticCertKeyContent("flare", access.Certificate, access.Key)

	config := generic.NewRecommendedConfig(apiextensions.Codecs)
	if err := errors.Join(
		err,
		options.Complete(),
		options.ServerRunOptions.ApplyTo(&config.Config),
		storage.ApplyTo(&config.Config),
		serving.SecureServingOptions.ApplyTo(&config.SecureServing),
		genericoptions.NewAPIEnablementOptions().ApplyTo(&config.Config, apiextensions.DefaultAPIResourceConfigSource(), apiextensions.Scheme),
	); err != nil {
		return errors.Join(err, listener.Close())
	}
	s.Config = &rest.Config{
		Host: "https://" + listener.Addr().String(), BearerToken: access.Token, QPS: -1,
		TLSClientConfig: rest.TLSClientConfig{CAData: access.Certificate},
	}
	config.LoopbackClientConfig = rest.CopyConfig(s.Config) // the library would make an RSA key for its own requests
	admitOnly(&config.Config, s.Config.BearerToken)
	suitKubectl(&config.Config)
	// Other requests are cut off after a minute.
	isWatch := config.LongRunningFunc
	config.LongRunningFunc = func(r *http.Request, info *request.RequestInfo) bool {
		return strings.HasPrefix(r.URL.Path, LinkBase+"/") || isWatch(r, info)
	}
	config.ShutdownWatchTerminationGracePeriod = time.Second // by default an open watch delays shutdown for a minute

	completed := (&apiextensions.Config{GenericConfig: config, ExtraConfig: apiextensions.ExtraConfig{
		CRDRESTOptionsGetter: crdoptions.NewCRDRESTOptionsGetter(*storage, config.ResourceTransformers, config.StorageObjectCountTracker),
		ServiceResolver:      webhook.NewDefaultServiceResolver(),
		AuthResolverWrapper:  webhook.NewDefaultAuthenticationInfoResolverWrapper(nil, nil, config.LoopbackClientConfig, config.TracerProvider),
	}}).Complete()
	completed.GenericConfig.EnableDiscovery = true // Complete leaves /apis to an aggregator, and there is none
	built, err := completed.New(generic.NewEmptyDelegate())
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	s.api = built.GenericAPIServer
	s.api.ShutdownTimeout = 10 * time.Millisecond // requests have ended by then, and an idle connection would hold it for seconds
	return nil
}

func admitOnly(config *generic.Config, token string) {
	owner := &user.DefaultInfo{Name: "flare", Groups: []string{user.SystemPrivilegedGroup}}
	config.Authentication.Authenticator = authenticatorfactory.NewFromTokens(map[string]*user.DefaultInfo{token: owner}, nil)
	config.Authorization.Authorizer = authorizerfactory.NewPrivilegedGroups(user.SystemPrivilegedGroup)
	config.EnableProfiling = false
}

// suitKubectl publishes the discovery, schemas and version that kubectl asks for.
func suitKubectl(config *generic.Config) {
	names := openapi.NewDefinitionNamer(apiextensions.Scheme)
	config.OpenAPIConfig = generic.DefaultOpenAPIConfig(crdopenapi.GetOpenAPIDefinitions, names)
	config.OpenAPIV3Config = generic.DefaultOpenAPIV3Config(crdopenapi.GetOpenAPIDefinitions, names)
	config.AggregatedDiscoveryGroupManager = aggregated.NewResourceManager("apis")
	config.EffectiveVersion = releaseVersion{config.EffectiveVersion}
}

// releaseVersion replaces the placeholder that Kubernetes' own build fills in with linker flags.
type releaseVersion struct{ compatibility.EffectiveVersion }

func (v releaseVersion) Info() *version.Info {
	info := *v.EffectiveVersion.Info()
	info.GitVersion = fmt.Sprintf("v%s.%s.0", info.Major, info.Minor)
	return &info
}

// LinkBase is the path under which links to artifacts are answered.
const LinkBase = "/flare"

// HandleLinks serves LinkBase to authenticated clients, in place of a cluster's service proxy.
func (s *Server) HandleLinks(handler http.Handler) {
	s.api.Handler.NonGoRestfulMux.UnlistedHandlePrefix(LinkBase+"/", http.StripPrefix(LinkBase, handler))
}

// WriteKubeconfig saves Config for kubectl, readable by the user alone.
func (s *Server) WriteKubeconfig(path string) error {
	const name = "flare"
	return clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: s.Config.Host, CertificateAuthorityData: s.Config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {Token: s.Config.BearerToken}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name, Namespace: "default"}},
		CurrentContext: name,
	}, path)
}

// Close stops the server.
func (s *Server) Close() error {
	defer s.db.close()
	return s.stop()
}
