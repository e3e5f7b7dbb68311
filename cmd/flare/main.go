// Command flare is the user's tool. Installed as kubectl-flare, it is also a kubectl plugin.
package main

import (
	"os"

	"github.com/flare-operator/flare-operator/internal/cli"
)

func main() { os.Exit(cli.Main()) }
