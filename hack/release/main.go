// Command release packs programs that are built already into an image or into archives.
// `make image` and `make release` build the programs and run it.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

// release is one version, built for some platforms.
type release struct {
	version   string
	platforms []v1.Platform
	// dir holds the programs under build/OS/ARCH, and receives what is made of them.
	dir     string
	license []byte
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func run(arguments []string) (err error) {
	var r release
	flags := flag.NewFlagSet("release", flag.ExitOnError)
	flags.StringVar(&r.version, "version", "", "the version, which is also the image's tag")
	flags.StringVar(&r.dir, "dir", "", "the directory that holds build/OS/ARCH/PROGRAM, and receives the results")
	platforms := flags.String("platforms", "", "OS/ARCH pairs, separated by spaces")
	license := flags.String("license", "", "the licence file")
	repository := flags.String("push", "", "also push the image to this repository")
	_ = flags.Parse(arguments) // exits on an error

	for _, text := range strings.Fields(*platforms) {
		system, architecture, ok := strings.Cut(text, "/")
		if !ok {
			return fmt.Errorf("the platform %q is not OS/ARCH", text)
		}
		r.platforms = append(r.platforms, v1.Platform{OS: system, Architecture: architecture})
	}
	if r.version == "" || len(r.platforms) == 0 {
		return errors.New("-version and -platforms are required")
	}
	if r.license, err = os.ReadFile(*license); err != nil {
		return err
	}
	switch flags.Arg(0) {
	case "image":
		return r.writeImage(*repository)
	case "archives":
		return r.writeArchives()
	}
	return errors.New("end the command with image or archives")
}

// program reads a built program as the file that it will be at path.
func (r release) program(platform v1.Platform, name, path string) (file, error) {
	data, err := os.ReadFile(filepath.Join(r.dir, "build", platform.OS, platform.Architecture, name))
	return file{path: path, mode: 0o755, data: data}, err
}

// fileName names a result after its platform.
func (r release) fileName(subject string, platform v1.Platform, extension string) string {
	return fmt.Sprintf("%s_%s_%s_%s.%s", subject, r.version, platform.OS, platform.Architecture, extension)
}

func (r release) write(name string, data []byte) error {
	path := filepath.Join(r.dir, name)
	fmt.Println(path)
	return os.WriteFile(path, data, 0o644)
}
