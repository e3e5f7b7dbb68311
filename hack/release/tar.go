package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"path"
	"strings"
	"time"
)

// file is an entry of a layer or an archive. A path that ends in a slash is a directory.
type file struct {
	path string
	mode int64
	data []byte
}

func readable(path string, data []byte) file { return file{path: path, mode: 0o644, data: data} }

// pack makes a .tar.gz that depends on nothing but the files: root owns all, and every time is the epoch.
func pack(files ...file) ([]byte, error) {
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressor)
	for _, entry := range withParents(files) {
		header := &tar.Header{Name: entry.path, Mode: entry.mode, Size: int64(len(entry.data)), ModTime: time.Unix(0, 0)}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(entry.data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), compressor.Close())
	return packed.Bytes(), err
}

// withParents puts each directory before its first file, since runtimes differ on the mode of one left out.
func withParents(files []file) (all []file) {
	seen := map[string]bool{"./": true}
	var add func(file)
	add = func(entry file) {
		if !seen[entry.path] {
			seen[entry.path] = true
			add(file{path: path.Dir(strings.TrimSuffix(entry.path, "/")) + "/", mode: 0o755})
			all = append(all, entry)
		}
	}
	for _, entry := range files {
		add(entry)
	}
	return all
}
