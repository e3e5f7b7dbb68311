package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"gocloud.dev/blob/fileblob"
	"gocloud.dev/gcerrors"
	"k8s.io/utils/lru"
)

// temporaryFolder holds files until they are whole.
const temporaryFolder = "tmp/"

// directory is a backend that several processes can share. It reads through gocloud's driver, but writes and
// lists for itself: that driver syncs nothing, creates once only within a process, and lists a folder that
// it cannot read as empty.
type directory struct {
	bucket
	root string
	// durable holds the folders whose own names are known to be on disk.
	durable *lru.Cache
}

func openDirectory(location string) (backend, error) {
	if location == "" {
		return nil, errors.New("no directory was named")
	}
	root, err := filepath.Abs(location)
	if err != nil {
		return nil, err
	}
	d := &directory{root: root, durable: lru.New(1 << 15)}
	if err := d.makeFolder(root); err != nil {
		return nil, fmt.Errorf("creating its directory: %w", d.explain(err))
	}
	if d.Bucket, err = fileblob.OpenBucket(root, &fileblob.Options{Metadata: fileblob.MetadataDontWrite}); err != nil {
		return nil, d.explain(err)
	}
	return d, nil
}

// checkHardLinks lets other failures pass: a volume that is full or read-only can still be read, and may recover.
func (d *directory) checkHardLinks(ctx context.Context) error {
	probe := ".link-check-" + rand.Text()
	defer os.Remove(d.path(probe))
	if link, failed := errors.AsType[*os.LinkError](d.write(ctx, probe, nil, true)); failed && !isFull(link) {
		return fmt.Errorf("its directory allows no hard links (%w), which keep a forecast from being issued twice; "+
			"SMB shares such as Azure Files have none, so use a block volume, NFS or S3", link.Err)
	}
	return nil
}

func isFull(err error) bool { return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) }

func (d *directory) path(key string) string { return filepath.Join(d.root, filepath.FromSlash(key)) }

// Close skips the driver's, which holds nothing and would wait for a read that hangs on a dead volume.
func (d *directory) Close() error { return nil }

func (d *directory) write(_ context.Context, key string, data []byte, onlyOnce bool) error {
	target, temporary := d.path(key), d.path(temporaryFolder+rand.Text())
	defer os.Remove(temporary)
	publish := os.Rename
	if onlyOnce {
		publish = os.Link // which the kernel, or an NFS server, refuses if the name is taken
	}
	err := d.inFolderOf(temporary, func() error { return writeSynced(temporary, data) })
	if err == nil {
		err = d.inFolderOf(target, func() error { return publish(temporary, target) })
	}
	if err == nil {
		return syncFolder(filepath.Dir(target))
	}
	if !onlyOnce {
		return err
	}
	// Even on a full disk, the caller must hear of the record that is there, and will rely on it.
	if _, statErr := os.Lstat(target); statErr == nil {
		return cmp.Or(syncFolder(filepath.Dir(target)), ErrExists)
	}
	return err
}

// inFolderOf does something that needs a file's folder, which is made again if it has been removed.
func (d *directory) inFolderOf(file string, do func() error) (err error) {
	for range 3 {
		if err = d.makeFolder(filepath.Dir(file)); err == nil {
			err = do()
		}
		if !errors.Is(err, fs.ErrNotExist) {
			break
		}
		d.durable.Clear()
	}
	return err
}

// makeFolder also syncs a folder that it finds, since its maker may not have done so yet.
func (d *directory) makeFolder(folder string) error {
	if _, known := d.durable.Get(folder); known {
		return nil
	}
	if len(folder) <= len(d.root) {
		// What lies above the store may be unreadable, and is not ours to sync.
		if info, err := os.Stat(folder); err == nil && info.IsDir() {
			d.durable.Add(folder, nil)
			return nil
		} else if err == nil {
			return syscall.ENOTDIR
		}
	}
	parent := filepath.Dir(folder)
	if err := d.makeFolder(parent); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o770); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	if err := syncFolder(parent); err != nil {
		return err
	}
	d.durable.Add(folder, nil)
	return nil
}

func writeSynced(name string, data []byte) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o660)
	if err != nil {
		return err
	}
	if _, err = file.Write(data); err == nil {
		err = file.Sync()
	}
	return cmp.Or(err, file.Close())
}

func syncFolder(name string) error {
	folder, err := os.Open(name)
	if err != nil {
		return err
	}
	return cmp.Or(folder.Sync(), folder.Close())
}

func (d *directory) remove(ctx context.Context, key string) error {
	if err := d.Delete(ctx, key); err != nil {
		return err
	}
	_ = syscall.Rmdir(filepath.Dir(d.path(key))) // works only for the last file
	return nil
}

func (d *directory) list(ctx context.Context, prefix string, folders bool, visit func(entry)) error {
	folder, start := path.Split(prefix)
	opened, err := os.Open(d.path(folder))
	if err == nil {
		defer opened.Close()
	}
	for err == nil {
		var names []string
		names, err = opened.Readdirnames(1024) // a month of a ledger can have 45,000
		for _, name := range names {
			// NFS and copying tools keep unfinished files under names that start with a dot.
			if err == nil && strings.HasPrefix(name, start) && !strings.HasPrefix(name, ".") {
				err = cmp.Or(ctx.Err(), d.listChild(ctx, folder+name, folders, visit))
			}
		}
	}
	if errors.Is(err, io.EOF) || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (d *directory) listChild(ctx context.Context, key string, folders bool, visit func(entry)) error {
	switch info, err := os.Stat(d.path(key)); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case info.IsDir() == folders:
		visit(entry{key: key, modified: info.ModTime()})
	case info.IsDir():
		return d.list(ctx, key+"/", false, visit)
	}
	return nil
}

func (d *directory) explain(err error) error {
	var link *os.LinkError
	switch cause := rootCause(err); {
	case gcerrors.Code(err) == gcerrors.NotFound:
		return ErrMissing
	case isFull(cause):
		return fmt.Errorf("%w; enlarge its volume, or shorten --artifact-retention", cause)
	case errors.As(err, &link) && link.Op == "link":
		return fmt.Errorf("%w; it must be one writable volume with hard links", cause)
	default:
		return cause
	}
}
