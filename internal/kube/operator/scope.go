package operator

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
)

// ShardLabel gives an object to the operator whose --shard has the same value.
const ShardLabel = "flare-operator.io/shard"

// Scope says which objects an operator handles. The zero value is all that have no shard, in every namespace.
type Scope struct {
	Namespaces []string
	Shard      string
}

func (s *Scope) addFlags(flags *pflag.FlagSet) {
	flags.StringSliceVar(&s.Namespaces, "watch-namespace", nil, "a namespace whose objects are handled; repeat it for several (default: all)")
	flags.StringVar(&s.Shard, "shard", "", "handle only objects labelled "+ShardLabel+"=`NAME` (default: only those with no such label)")
}

func (s *Scope) check() error {
	for _, namespace := range s.Namespaces {
		if problems := validation.IsDNS1123Label(namespace); problems != nil {
			return fmt.Errorf("--watch-namespace %q: %s", namespace, strings.Join(problems, "; "))
		}
	}
	if problems := validation.IsDNS1123Label(s.Shard); s.Shard != "" && problems != nil {
		return fmt.Errorf("--shard %q: %s", s.Shard, strings.Join(problems, "; "))
	}
	return nil
}

// cache holds every shard's objects, since an object may refer to one in another shard.
func (s *Scope) cache() cache.Options {
	options := cache.Options{DefaultTransform: cache.TransformStripManagedFields()}
	if len(s.Namespaces) > 0 {
		options.DefaultNamespaces = map[string]cache.Config{}
		for _, namespace := range s.Namespaces {
			options.DefaultNamespaces[namespace] = cache.Config{}
		}
	}
	return options
}

func (s *Scope) owns(object v1alpha1.Object) bool { return object.GetLabels()[ShardLabel] == s.Shard }

func (s *Scope) lease() string {
	if s.Shard == "" {
		return Name
	}
	return Name + "-shard-" + s.Shard
}
