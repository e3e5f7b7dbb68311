package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/cli/serve/mirror"
	"github.com/flare-operator/flare-operator/internal/kube/operator"
)

// cluster is an API server, reached with the user's own credentials.
type cluster struct {
	client client.WithWatch
	rest   rest.Interface
	// mirror, if it is set, answers List and Get in place of the API server.
	mirror *mirror.Mirror
	// namespace is empty for all of them.
	namespace string
	// now is the clock to judge by. In a replay it runs from --at, and no forecast is shown that was issued after it.
	now    func() time.Time
	replay bool
}

func connect(config *rest.Config) (*cluster, error) {
	config = rest.CopyConfig(config)
	config.QPS = -1
	// The kinds are known, so discovery would only cost time.
	kinds := meta.NewDefaultRESTMapper(nil)
	for _, kind := range v1alpha1.Kinds {
		kinds.Add(v1alpha1.GroupVersion.WithKind(kind), meta.RESTScopeNamespace)
	}
	// Discovery's own HTTP client would cut a download off after 32 s.
	transport, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	typed, err := client.NewWithWatch(config, client.Options{HTTPClient: transport, Scheme: operator.Scheme(), Mapper: kinds})
	if err != nil {
		return nil, err
	}
	raw, err := discovery.NewDiscoveryClientForConfigAndClient(config, transport)
	if err != nil {
		return nil, err
	}
	return &cluster{client: typed, rest: raw.RESTClient(), now: time.Now}, nil
}

// clusterFlags finds the cluster as kubectl does.
type clusterFlags struct {
	kubeconfig, context, namespace string
	allNamespaces                  bool
	clock                          operator.Options
}

// add also offers the names of forecasts to the shell.
func (f *clusterFlags) add(command *cobra.Command) {
	command.ValidArgsFunction = f.completeNames(v1alpha1.KindForecast)
	f.addCredentials(command)
	command.Flags().StringVarP(&f.namespace, "namespace", "n", "", "the namespace (default: the context's)")
}

func (f *clusterFlags) addCredentials(command *cobra.Command) {
	command.Flags().StringVar(&f.kubeconfig, "kubeconfig", "", "the kubeconfig file (default: as for kubectl)")
	command.Flags().StringVar(&f.context, "context", "", "the kubeconfig's context")
}

func (f *clusterFlags) addAllNamespaces(command *cobra.Command) {
	command.Flags().BoolVarP(&f.allNamespaces, "all-namespaces", "A", false, "look in every namespace")
}

func (f *clusterFlags) addAt(command *cobra.Command) {
	command.Flags().StringVar(&f.clock.At, "at", "", "judge as of this past time, for replays")
}

func (f *clusterFlags) connect() (*cluster, error) {
	now, err := f.clock.Clock()
	if err != nil {
		return nil, err
	}
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = f.kubeconfig
	overrides := &clientcmd.ConfigOverrides{CurrentContext: f.context}
	overrides.Context.Namespace = f.namespace
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides)
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no cluster is configured; pass --kubeconfig or set KUBECONFIG (`flare up` writes one in its state directory)")
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w (`flare up` removes its kubeconfig when it stops)", err)
	}
	if err != nil {
		return nil, err
	}
	reached, err := connect(config)
	if err != nil {
		return nil, err
	}
	reached.now, reached.replay = now, f.clock.At != ""
	if !f.allNamespaces {
		reached.namespace, _, err = loader.Namespace()
	}
	return reached, err
}

// find connects, and finds what the arguments name.
func (f *clusterFlags) find(ctx context.Context, usualKind string, arguments ...string) (*cluster, []v1alpha1.Object, error) {
	reached, err := f.connect()
	if err != nil {
		return nil, nil, err
	}
	objects, err := reached.find(ctx, usualKind, arguments)
	return reached, objects, err
}

// List returns the objects of a kind, by namespace and name.
func (c *cluster) List(ctx context.Context, kind string) ([]v1alpha1.Object, error) {
	objects, err := c.latest(ctx, kind)
	for i, object := range objects {
		objects[i] = c.asOfNow(ctx, object)
	}
	return objects, err
}

func (c *cluster) latest(ctx context.Context, kind string) ([]v1alpha1.Object, error) {
	if c.mirror != nil {
		return c.mirror.List(ctx, kind)
	}
	list, err := c.client.Scheme().New(v1alpha1.GroupVersion.WithKind(kind + "List"))
	if err == nil {
		err = c.client.List(ctx, list.(client.ObjectList), client.InNamespace(c.namespace))
	}
	if apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("the cluster does not know the kind %s; install flare-operator first", kind)
	}
	return v1alpha1.Items(list), err
}

// Get returns one object.
func (c *cluster) Get(ctx context.Context, kind, namespace, name string) (object v1alpha1.Object, err error) {
	if c.mirror != nil {
		object, err = c.mirror.Get(ctx, kind, namespace, name)
	} else {
		object = v1alpha1.New(kind)
		err = c.client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, object)
	}
	return c.asOfNow(ctx, object), err
}

// find returns the objects that the arguments name, each as NAME or KIND/NAME, or else all of the usual kind.
func (c *cluster) find(ctx context.Context, usualKind string, arguments []string) ([]v1alpha1.Object, error) {
	if len(arguments) == 0 {
		return c.List(ctx, usualKind)
	}
	if c.namespace == "" {
		return nil, errors.New("a name needs a namespace; use -n instead of -A")
	}
	var objects []v1alpha1.Object
	for _, argument := range arguments {
		kind, name, err := parseName(usualKind, argument)
		if err != nil {
			return nil, err
		}
		object, err := c.Get(ctx, kind, c.namespace, name)
		if err != nil {
			return nil, err
		}
		objects = append(objects, object)
	}
	return objects, nil
}

func parseName(usualKind, argument string) (kind, name string, err error) {
	prefix, name, ok := strings.Cut(argument, "/")
	if !ok {
		return usualKind, argument, nil
	}
	prefix = strings.TrimSuffix(strings.ToLower(prefix), "."+v1alpha1.GroupVersion.Group)
	switch strings.TrimSuffix(strings.TrimPrefix(prefix, "flare"), "s") {
	case "dataset", "fd":
		return v1alpha1.KindDataset, name, nil
	case "model", "fm":
		return v1alpha1.KindModel, name, nil
	case "forecast", "ff":
		return v1alpha1.KindForecast, name, nil
	}
	return "", "", fmt.Errorf("%q names no kind; use dataset/NAME, model/NAME or forecast/NAME", argument)
}

// completeNames offers the names of some kinds' objects to the shell.
func (f *clusterFlags) completeNames(kinds ...string) cobra.CompletionFunc {
	return func(command *cobra.Command, _ []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
		for _, kind := range kinds {
			_, objects, _ := f.find(command.Context(), kind) // a shell has nowhere to show an error
			for _, object := range objects {
				names = append(names, object.GetName())
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}
