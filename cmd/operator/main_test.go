package main

import (
	"os/exec"
	"strings"
	"testing"
)

func TestNoAPIServerOrEtcdIsLinked(t *testing.T) {
	printed, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil || !strings.Contains(string(printed), "/internal/kube/operator\n") {
		t.Fatalf("listing the imports: %v\n%s", err, printed)
	}
	for _, banned := range []string{"go.etcd.io/", "k8s.io/apiextensions-apiserver/pkg/apiserver", "k8s.io/apiserver/pkg/server\n", "/internal/cli/embedded/apiserver"} {
		if strings.Contains(string(printed), banned) {
			t.Errorf("the operator links %s", banned)
		}
	}
}
