package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"strings"

	"gocloud.dev/blob"
	_ "gocloud.dev/blob/memblob" // mem:// keeps nothing
	_ "gocloud.dev/blob/s3blob"  // s3://
	"gocloud.dev/gcerrors"
)

// bucket is a backend on gocloud, and by itself the one for S3.
type bucket struct{ *blob.Bucket }

// openBucket never repeats the URL in an error, in case a secret was put in it.
func openBucket(ctx context.Context, location string) (backend, error) {
	address, err := url.Parse(location)
	if err != nil || address.Scheme != "s3" && address.Scheme != "mem" {
		return nil, errors.New("it must be a directory or a URL such as s3://bucket/folder?region=eu-west-1")
	}
	query := address.Query()
	if address.User != nil || strings.Contains(address.Path+query.Get("endpoint"), "@") {
		return nil, errors.New("its URL must hold no credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY instead")
	}
	// gocloud ignores a path, which would put two installations in one folder.
	folder := strings.Trim(strings.Trim(address.Path, "/")+"/"+query.Get("prefix"), "/")
	query.Del("prefix")
	// Ceph and others refuse the checksums that the SDK adds by default. Our own digests do their work.
	for _, setting := range []string{"request_checksum_calculation", "response_checksum_validation"} {
		if address.Scheme == "s3" && !query.Has(setting) && os.Getenv("AWS_"+strings.ToUpper(setting)) == "" {
			query.Set(setting, "when_required")
		}
	}
	address.Path, address.RawQuery = "", query.Encode()
	opened, err := blob.OpenBucket(ctx, address.String())
	if err != nil {
		return nil, errors.New(strings.ReplaceAll(err.Error(), address.String(), address.Host))
	}
	if folder != "" {
		opened = blob.PrefixedBucket(opened, folder+"/")
	}
	return bucket{opened}, nil
}

func (b bucket) open(ctx context.Context, key string) (io.ReadCloser, int64, error) {
	reader, err := b.NewReader(ctx, key, nil)
	if err != nil {
		return nil, 0, err
	}
	return reader, reader.Size(), nil
}

func (b bucket) stat(ctx context.Context, key string) (version, error) {
	attributes, err := b.Attributes(ctx, key)
	if err == nil {
		return version{size: attributes.Size, modified: attributes.ModTime.UTC(), tag: attributes.ETag}, nil
	}
	if gcerrors.Code(err) != gcerrors.NotFound {
		return version{}, err
	}
	// A reply to HEAD has no body to say whether it is the key or the whole bucket that is missing.
	reader, err := b.NewReader(ctx, key, nil)
	if err != nil {
		return version{}, err
	}
	return version{size: reader.Size(), modified: reader.ModTime().UTC()}, reader.Close()
}

func (b bucket) write(ctx context.Context, key string, data []byte, onlyOnce bool) (err error) {
	for range 3 {
		err = b.Upload(ctx, key, bytes.NewReader(data), &blob.WriterOptions{ContentType: "application/octet-stream", IfNotExist: onlyOnce})
		if replyCode(err) != "ConditionalRequestConflict" { // another writer has the key, and may yet fail
			break
		}
	}
	return err
}

func (b bucket) remove(ctx context.Context, key string) error { return b.Delete(ctx, key) }

func (b bucket) list(ctx context.Context, prefix string, folders bool, visit func(entry)) error {
	options := &blob.ListOptions{Prefix: prefix}
	if folders {
		options.Delimiter = "/"
	}
	for objects := b.List(options); ; {
		object, err := objects.Next(ctx)
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a broken connection, not the end of the list
			return nil
		}
		if err != nil {
			return err
		}
		// Consoles mark a folder with an empty object whose key ends in a slash.
		if object.IsDir || !folders && !strings.HasSuffix(object.Key, "/") {
			visit(entry{key: object.Key, modified: object.ModTime})
		}
	}
}

// replyCode is the name that the server gave to an error, if it gave one.
func replyCode(err error) string {
	var reply interface{ ErrorCode() string }
	if errors.As(err, &reply) {
		return reply.ErrorCode()
	}
	return ""
}

var cures = map[string]string{
	"NoSuchBucket":              "create the bucket, or correct its name",
	"NotFound":                  "check the endpoint, and whether it needs use_path_style=true",
	"InvalidAccessKeyId":        "check AWS_ACCESS_KEY_ID",
	"SignatureDoesNotMatch":     "check AWS_SECRET_ACCESS_KEY",
	"AccessDenied":              "the credentials must be allowed to get, put, delete and list objects",
	"Forbidden":                 "the credentials must be allowed to get, put, delete and list objects",
	"PermanentRedirect":         "check the bucket's region",
	"XAmzContentSHA256Mismatch": "leave request_checksum_calculation at when_required",
	"NotImplemented":            "the server must support conditional writes (If-None-Match)",
}

// explain leaves out the server's own message, which can repeat the access key. Only NoSuchKey means that
// something is missing: a lost bucket, or a proxy's 404, must not pass for a slot that was never issued.
func (b bucket) explain(err error) error {
	var response interface{ HTTPStatusCode() int }
	var lookup *net.DNSError
	switch code := replyCode(err); {
	case strings.Contains(err.Error(), "get identity:"): // the SDK has no type for this
		return errors.New("no S3 credentials could be had; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or give the Pod an identity")
	case code == "NoSuchKey", gcerrors.Code(err) == gcerrors.NotFound && !errors.As(err, &response):
		return ErrMissing
	case gcerrors.Code(err) == gcerrors.FailedPrecondition && (code == "PreconditionFailed" || !errors.As(err, &response)):
		return ErrExists
	case cures[code] != "":
		return fmt.Errorf("S3 answered %s; %s", code, cures[code])
	case code != "":
		return fmt.Errorf("S3 answered %.64s", code)
	case errors.As(err, &lookup):
		return fmt.Errorf("S3 cannot be reached: %s", lookup.Err)
	default:
		return fmt.Errorf("S3 cannot be reached: %s", rootCause(err).Error())
	}
}
