package resolve

import (
	"context"
	"errors"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/source/jsoc"
)

// Checker makes the smallest request that a service allows, and says what came back.
type Checker interface {
	Check(ctx context.Context) (summary string, err error)
}

// Service is a named Checker.
type Service struct {
	Name string
	Checker
}

// Services lists every service at the address that a spec gets by default.
func (r *Resolver) Services() ([]Service, error) {
	var services []Service
	var failures error
	for _, series := range []string{jsoc.Definitive, jsoc.NearRealTime} {
		service, err := jsoc.New(r.client, r.urls.JSOC, series)
		services, failures = append(services, Service{Name: "JSOC " + series, Checker: service}), errors.Join(failures, err)
	}
	for _, name := range []v1alpha1.FlareService{v1alpha1.ServiceHEK, v1alpha1.ServiceSWPC, v1alpha1.ServiceNCEI, v1alpha1.ServiceNCEILegacy} {
		service, err := r.flareService(name, "")
		services, failures = append(services, Service{Name: string(name), Checker: service}), errors.Join(failures, err)
	}
	summaries, err := r.summaries("")
	return append(services, Service{Name: "NCEI regions", Checker: summaries}), errors.Join(failures, err)
}
