package apiserver

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"go.etcd.io/etcd/server/v3/embed"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// database is a one-member etcd. It listens only on a Unix socket in a folder private to the user.
type database struct {
	etcd    *embed.Etcd
	socket  url.URL
	scratch string
}

// startDatabase keeps its data in stateDir, or throws it away if that is empty.
func startDatabase(ctx context.Context, stateDir string) (*database, error) {
	// The socket is kept out of stateDir because socket paths are limited to about 100 bytes.
	scratch, err := os.MkdirTemp("", "flare")
	if err != nil {
		return nil, err
	}
	db := &database{scratch: scratch, socket: url.URL{Scheme: "unix", Path: filepath.Join(scratch, "etcd.sock")}}

	config := embed.NewConfig()
	config.Dir = filepath.Join(stateDir, "etcd")
	if stateDir == "" {
		config.Dir, config.UnsafeNoFsync = filepath.Join(scratch, "etcd"), true
	}
	config.ListenClientUrls = []url.URL{db.socket}
	config.AdvertiseClientUrls = config.ListenClientUrls
	config.ListenPeerUrls = nil
	config.TickMs, config.ElectionMs = 10, 50 // the only member need not wait to elect itself
	exit := lastWords{dir: config.Dir, scratch: scratch}
	config.ZapLoggerBuilder = embed.NewZapLoggerBuilder(zap.NewNop().WithOptions(zap.WithFatalHook(exit), zap.WithPanicHook(exit)))
	if db.etcd, err = embed.StartEtcd(config); err != nil {
		_ = os.RemoveAll(scratch)
		return nil, fmt.Errorf("starting etcd: %w", err)
	}
	select {
	case <-db.etcd.Server.ReadyNotify():
		return db, nil
	case <-ctx.Done():
		db.close()
		return nil, ctx.Err()
	}
}

func (db *database) close() {
	db.etcd.Close()
	_ = os.RemoveAll(db.scratch)
}

// lastWords says why etcd ends the process, as it does when it cannot write. The rest of its log is dropped.
type lastWords struct{ dir, scratch string }

func (w lastWords) OnWrite(entry *zapcore.CheckedEntry, fields []zapcore.Field) {
	cause := entry.Message
	for _, field := range fields {
		if err, ok := field.Interface.(error); ok {
			cause += ": " + err.Error()
		}
	}
	fmt.Fprintf(os.Stderr, "flare: the database in %s has stopped: %s. If its disk is full, free some space and start again.\n", w.dir, cause)
	_ = os.RemoveAll(w.scratch)
	os.Exit(1)
}
