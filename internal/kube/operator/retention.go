package operator

import (
	"errors"
	"time"

	"github.com/spf13/pflag"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/retention"
	"github.com/flare-operator/flare-operator/internal/store"
)

// AddRetentionFlags binds how long the store keeps things, for a program that stays running.
func (o *Options) AddRetentionFlags(flags *pflag.FlagSet) {
	o.ArtifactRetention = 90 * 24 * time.Hour
	flags.Var((*age)(&o.ArtifactRetention), "artifact-retention", "age, such as 90d, at which unused datasets, models, reports and downloads are pruned; 0 keeps all")
	flags.Var((*age)(&o.LedgerRetention), "ledger-retention", "age, such as 730d, at which issued forecasts are pruned; 0 keeps them for ever")
}

// age is a flag that takes a duration as manifests write it.
type age time.Duration

func (a *age) Type() string { return "duration" }

func (a *age) String() string {
	if *a == 0 {
		return "0"
	}
	return time.Duration(*a).String()
}

func (a *age) Set(text string) error {
	length, err := v1alpha1.Duration(text).Parse()
	if length > 0 && length < 24*time.Hour {
		return errors.New("it must be 0 or at least 1d, or work in progress could be pruned")
	}
	*a = age(length)
	return err
}

// Pruner is for a manager that stays running to add.
func (o *Options) Pruner(mgr ctrl.Manager, kept *store.Store, scope Scope) *retention.Pruner {
	return &retention.Pruner{
		Store: kept, Reader: mgr.GetAPIReader(), Artifacts: o.ArtifactRetention, Ledger: o.LedgerRetention,
		Namespaces: scope.Namespaces, Owns: scope.owns, Log: mgr.GetLogger().WithName("retention"),
	}
}
