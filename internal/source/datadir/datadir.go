// Package datadir confines the files that manifests name to one directory.
package datadir

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// Dir is the data directory. A nil Dir refuses every request. Its errors never show where it is mounted.
type Dir struct {
	root *os.Root
}

// Open opens the directory at path.
func Open(path string) (*Dir, error) {
	root, err := os.OpenRoot(path)
	if err != nil {
		return nil, invalid.Errorf("cannot open the data directory: %w; check --data-dir", withoutPath(err))
	}
	return &Dir{root: root}, nil
}

// Glob returns the regular files that match the patterns: relative names, sorted, each once.
// Every pattern must match a file.
func (d *Dir) Glob(patterns []string) ([]string, error) {
	files, err := d.list(patterns)
	return namesOf(files), err
}

// LargestFirst is Glob in order of falling size, which lets files that are read side by side end together.
func (d *Dir) LargestFirst(patterns []string) ([]string, error) {
	files, err := d.list(patterns)
	slices.SortStableFunc(files, func(a, b entry) int { return cmp.Compare(b.info.Size(), a.info.Size()) })
	return namesOf(files), err
}

func namesOf(files []entry) []string {
	var names []string
	for _, file := range files {
		names = append(names, file.name)
	}
	return names
}

// Fingerprint returns a text that changes when the name, size or modification time of a matching file does.
func (d *Dir) Fingerprint(patterns []string) (string, error) {
	files, err := d.list(patterns)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	for _, file := range files {
		fmt.Fprintf(hash, "%q %d %d\n", file.name, file.info.Size(), file.info.ModTime().UnixNano())
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

// File reads a file up to the size that it had when it was opened.
type File struct {
	*io.SectionReader
	io.Closer
}

// discreet keeps the file's full path out of its errors.
type discreet struct{ file *os.File }

func (d discreet) ReadAt(p []byte, offset int64) (int, error) {
	n, err := d.file.ReadAt(p, offset)
	return n, withoutPath(err)
}

// Open opens a regular file. If there is none of that name, the error wraps fs.ErrNotExist.
func (d *Dir) Open(name string) (*File, error) {
	clean, err := d.confine(name)
	if err != nil {
		return nil, err
	}
	// Without O_NONBLOCK, opening a named pipe waits for a writer.
	file, err := d.root.OpenFile(clean, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, explain(name, err)
	}
	info, err := file.Stat()
	if err == nil && info.Mode().IsRegular() {
		return &File{io.NewSectionReader(discreet{file}, 0, info.Size()), file}, nil
	}
	file.Close()
	if err != nil {
		return nil, explain(name, err)
	}
	return nil, notRegular(name)
}

type entry struct {
	name string
	info fs.FileInfo
}

func (d *Dir) list(patterns []string) ([]entry, error) {
	if len(patterns) == 0 {
		return nil, invalid.Errorf("no files are named; give at least one path under the data directory")
	}
	var files []entry
	for _, pattern := range patterns {
		matches, err := d.match(pattern)
		if err != nil {
			return nil, err
		}
		files = append(files, matches...)
	}
	slices.SortFunc(files, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	return slices.CompactFunc(files, func(a, b entry) bool { return a.name == b.name }), nil
}

func (d *Dir) match(pattern string) ([]entry, error) {
	clean, err := d.confine(pattern)
	if err != nil {
		return nil, err
	}
	// A file's own name wins over its reading as a pattern: JSOC's exports have brackets in theirs.
	names := []string{clean}
	if _, err := d.root.Lstat(clean); err != nil {
		if escapes(err) {
			return nil, explain(pattern, err)
		}
		if names, err = fs.Glob(d.root.FS(), clean); err != nil {
			return nil, invalid.Errorf("%q is not a valid pattern; use *, ? and [a-z]", pattern)
		}
		names = slices.DeleteFunc(names, func(name string) bool { return hidden(clean, name) })
	}
	var files []entry
	for _, name := range names {
		info, err := d.root.Stat(name)
		if err != nil {
			return nil, explain(name, err)
		}
		if info.Mode().IsRegular() {
			files = append(files, entry{name, info})
		}
	}
	switch {
	case len(files) > 0:
		return files, nil
	case len(names) > 0:
		return nil, notRegular(names[0])
	}
	return nil, invalid.Errorf("%q matches nothing in the data directory: %w; check the name and --data-dir", pattern, fs.ErrNotExist)
}

// hidden applies the shell's rule that a wildcard skips names that start with a dot, such as a
// ConfigMap's ..data and the ._ files of macOS.
func hidden(pattern, name string) bool {
	wanted := strings.Split(pattern, "/")
	for i, part := range strings.Split(name, "/") {
		if i < len(wanted) && strings.HasPrefix(part, ".") && !strings.HasPrefix(wanted[i], ".") {
			return true
		}
	}
	return false
}

func (d *Dir) confine(name string) (string, error) {
	switch {
	case d == nil:
		return "", invalid.Errorf("cannot read %q without a data directory; pass --data-dir", name)
	case path.IsAbs(name) || slices.Contains(strings.Split(name, "/"), ".."):
		return "", invalid.Errorf("%q is outside the data directory; give a path relative to it, with no \"..\"", name)
	}
	return path.Clean(name), nil
}

func notRegular(name string) error {
	return invalid.Errorf("%q is not a regular file; name a file, or a pattern such as folder/*.csv", name)
}

// escapes recognises os.Root's refusal, which has no exported error, as the only one not from the system.
func escapes(err error) bool { return !errors.As(err, new(syscall.Errno)) }

func explain(name string, err error) error {
	cause := withoutPath(err)
	if escapes(err) {
		return invalid.Errorf("%q follows a symbolic link that is absolute or leads outside the data directory; put the file itself there", name)
	}
	for _, lasting := range []error{fs.ErrNotExist, fs.ErrPermission, syscall.ELOOP, syscall.ENOTDIR, syscall.ENAMETOOLONG, syscall.EINVAL, syscall.ENXIO} {
		if errors.Is(cause, lasting) {
			return invalid.Errorf("cannot read %q in the data directory: %w", name, cause)
		}
	}
	return fmt.Errorf("cannot read %q in the data directory: %w", name, cause)
}

func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
