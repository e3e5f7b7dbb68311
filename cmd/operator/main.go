// Command operator runs the flare controllers against a cluster.
package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/spf13/pflag"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"

	"github.com/flare-operator/flare-operator/internal/kube/operator"
)

func main() {
	if len(os.Args) > 1 && os.Args[1] == operator.WorkCommand {
		os.Exit(operator.Work(ctrl.SetupSignalHandler(), os.Args[2:]))
	}
	var options operator.ClusterOptions
	var logging zap.Options
	options.AddFlags(pflag.CommandLine)
	logging.BindFlags(flag.CommandLine)
	pflag.CommandLine.AddGoFlagSet(flag.CommandLine) // which also has --kubeconfig
	pflag.Parse()

	logger := zap.New(zap.UseFlagOptions(&logging))
	ctrl.SetLogger(logger)
	klog.SetLogger(logger)

	config, err := ctrl.GetConfig()
	if err == nil {
		err = options.Run(ctrl.SetupSignalHandler(), config)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "operator:", err)
		os.Exit(1)
	}
}
