package cli

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
)

// writeOutput writes a finished result to a file, or for "-" to standard output.
func writeOutput(command *cobra.Command, path string, data []byte) error {
	return streamOutput(command, path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// streamOutput is writeOutput for a result that comes bit by bit. A file gets its name only once it is whole.
func streamOutput(command *cobra.Command, path string, write func(io.Writer) error) error {
	if path == "-" {
		return write(command.OutOrStdout())
	}
	existing, err := os.Lstat(path)
	if err == nil && !existing.Mode().IsRegular() {
		err = writeInPlace(path, write) // a pipe, a device or a link must stay what it is
	} else {
		err = writeWhole(path, existing, write)
	}
	if err == nil {
		fmt.Fprintln(command.ErrOrStderr(), "Wrote", path)
	}
	return err
}

func writeInPlace(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	if err != nil {
		return err
	}
	return cmp.Or(write(file), file.Close())
}

func writeWhole(path string, existing fs.FileInfo, write func(io.Writer) error) error {
	file, err := createBeside(path)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if existing != nil {
		_ = file.Chmod(existing.Mode()) // not every file system has modes
	}
	if err := cmp.Or(write(file), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

func createBeside(path string) (*os.File, error) {
	file, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".flare-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: its folder: %w", path, errors.Unwrap(err))
	}
	return file, nil
}

// checkOutput fails now, rather than after long work, if a file could not be written.
func checkOutput(path string) error {
	existing, err := os.Stat(path)
	switch {
	case path == "" || path == "-":
		return nil
	case err == nil && existing.IsDir():
		return fmt.Errorf("cannot write %s: it is a folder", path)
	case err == nil && !existing.Mode().IsRegular():
		return nil
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	file, err := createBeside(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}
