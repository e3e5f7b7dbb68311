package e2e

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/rogpeppe/go-internal/testscript"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/flare-operator/flare-operator/config"
	"github.com/flare-operator/flare-operator/internal/cli/embedded"
	"github.com/flare-operator/flare-operator/internal/kube/operator"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

// simulatedSun writes two years that end in June 2025, and serves them too.
func simulatedSun(t testing.TB) (dir string, fake *fakesun.Server) {
	end := time.Date(2025, 6, 10, 0, 0, 0, 0, time.UTC)
	sun := simulate.New(0, solar.Period{Start: end.AddDate(-2, 0, 0), End: end})
	dir = t.TempDir()
	must(t, sun.WriteFiles(dir))
	must(t, os.WriteFile(dir+"/simulated.yaml", config.Demo, 0o600))
	fake = fakesun.Start(t, fakesun.Data{Definitive: sun.Archive, NearRealTime: sun.Archive, Flares: sun.List})
	fake.SetTime(time.Date(2025, 6, 1, 0, 0, 0, 0, time.UTC))
	return dir, fake
}

// TestScripts runs testdata/*.txtar. In a script, $SUN is a simulated data directory, and `faked` runs a
// flare command with every service at a fake.
func TestScripts(t *testing.T) {
	sun, fake := simulatedSun(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("SUN", sun)
			env.Setenv("SAMPLES", testcluster.Repository("config", "samples"))
			env.Setenv("FAKE", fake.URL)
			env.Setenv("TMPDIR", os.TempDir()) // a script's own is too long a path for a socket
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"faked": func(script *testscript.TestScript, fails bool, arguments []string) {
				if err := script.Exec("flare", append(arguments, fake.Flags()...)...); (err != nil) != fails {
					script.Fatalf("unexpected result: %v", err)
				}
			},
			"apply": func(script *testscript.TestScript, _ bool, arguments []string) {
				script.Check(applyManifests(script.Getenv("KUBECONFIG"), script.ReadFile(arguments[0])))
			},
			"eventually": eventually,
		},
	})
}

// applyManifests stands in for kubectl, which a laptop may lack.
func applyManifests(kubeconfig, text string) error {
	log.SetLogger(logr.Discard())
	access, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		return err
	}
	api, err := client.New(access, client.Options{Scheme: operator.Scheme()})
	if err != nil {
		return err
	}
	manifests, err := embedded.ReadManifests("the test", strings.NewReader(text))
	for _, manifest := range manifests {
		err = errors.Join(err, embedded.Apply(context.Background(), api, manifest, false))
	}
	return err
}

// eventually TEXT PROGRAM ARGUMENTS... runs a program until it prints the text.
func eventually(script *testscript.TestScript, _ bool, arguments []string) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		_ = script.Exec(arguments[1], arguments[2:]...) // judged by what it prints
		if strings.Contains(script.ReadFile("stdout")+script.ReadFile("stderr"), arguments[0]) {
			return
		}
	}
	script.Fatalf("%v never printed %q", arguments[1:], arguments[0])
}
