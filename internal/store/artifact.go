package store

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"regexp"
	"strings"
)

// Digest is "sha256:" and 64 hexadecimal digits.
type Digest string

var digestPattern = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)

// DigestOf hashes data.
func DigestOf(data []byte) Digest { return Digest(fmt.Sprintf("sha256:%x", sha256.Sum256(data))) }

// Short is the first twelve digits, for messages.
func (d Digest) Short() string {
	digits := strings.TrimPrefix(string(d), "sha256:")
	return digits[:min(12, len(digits))]
}

func (d Digest) check() error {
	if !digestPattern.MatchString(string(d)) {
		return fmt.Errorf("%q is not a digest, and so is %w", d, ErrMissing)
	}
	return nil
}

// Kind is a sort of artifact, and the folder that holds it.
type Kind string

// The kinds of artifact.
const (
	Datasets Kind = "datasets"
	Models   Kind = "models"
	Studies  Kind = "studies"
	Reports  Kind = "reports"
)

// Kinds lists them all.
var Kinds = []Kind{Datasets, Models, Studies, Reports}

// Key is where an artifact lies within its namespace.
func (k Kind) Key(digest Digest) string {
	extension := ".json"
	if k == Datasets {
		extension = ".parquet"
	}
	return string(k) + "/" + strings.TrimPrefix(string(digest), "sha256:") + extension
}

// Artifact identifies a stored file.
type Artifact struct {
	Digest Digest `json:"digest"`
	Size   int    `json:"size"`
}

// Save stores what encode gives under its digest, which also repairs a damaged copy.
func (s Space) Save(ctx context.Context, kind Kind, encode func() ([]byte, error)) (Artifact, error) {
	data, err := encode()
	if err != nil {
		return Artifact{}, err
	}
	artifact := Artifact{Digest: DigestOf(data), Size: len(data)}
	s.use(kind.Key(artifact.Digest))
	return artifact, s.write(ctx, kind.Key(artifact.Digest), data, false)
}

// Load reads an artifact, checks it and decodes it.
func Load[T any](ctx context.Context, space Space, kind Kind, digest Digest, decode func([]byte) (*T, error)) (*T, error) {
	data, err := space.Get(ctx, kind, digest)
	if err != nil {
		return nil, err
	}
	return decode(data)
}

// Get reads an artifact and checks it.
func (s Space) Get(ctx context.Context, kind Kind, digest Digest) ([]byte, error) {
	if err := digest.check(); err != nil {
		return nil, err
	}
	s.use(kind.Key(digest))
	data, err := s.read(ctx, kind.Key(digest))
	if err == nil && DigestOf(data) != digest {
		s.store.remember(s.prefix+kind.Key(digest), version{})
		return nil, fmt.Errorf("%s is %w", kind.Key(digest), ErrDamaged)
	}
	return data, err
}

// Copy is Get without holding the artifact in memory. Damage shows only at the end, so Check comes first where
// that matters.
func (s Space) Copy(ctx context.Context, w io.Writer, kind Kind, digest Digest) error {
	if err := digest.check(); err != nil {
		return err
	}
	s.use(kind.Key(digest))
	content, hash := s.stream(ctx, kind.Key(digest)), sha256.New()
	defer content.Close()
	_, err := io.Copy(io.MultiWriter(w, hash), content)
	if err == nil && Digest(fmt.Sprintf("sha256:%x", hash.Sum(nil))) != digest {
		s.store.remember(s.prefix+kind.Key(digest), version{})
		return fmt.Errorf("%s is %w", kind.Key(digest), ErrDamaged)
	}
	return err
}

// Check is Get without the bytes. It skips reading what it has checked before and finds unchanged.
func (s Space) Check(ctx context.Context, kind Kind, digest Digest) error {
	key := s.prefix + kind.Key(digest)
	if err := digest.check(); err != nil {
		return err
	}
	s.use(kind.Key(digest))
	current, err := s.stat(ctx, kind.Key(digest))
	if err != nil {
		return err
	}
	s.store.mu.Lock()
	known := s.store.verified[key]
	s.store.mu.Unlock()
	if known == current {
		return nil
	}
	if err := s.Copy(ctx, io.Discard, kind, digest); err != nil {
		return err
	}
	s.store.remember(key, current)
	return nil
}

func (s *Store) remember(key string, checked version) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.verified[key] = checked
}
