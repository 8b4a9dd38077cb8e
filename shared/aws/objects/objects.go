// Package objects keeps immutable objects in the S3 bucket.
//
// An object is written before the item that names it, so a process that dies in between leaves an
// orphan. Most of topology.Folders expire it. For the others, orphans.go notes the object before
// the change, and reconcile deletes it 20 minutes later if no item names it.
package objects

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"

	"selenium-flow/shared/aws/diskfault"
	"selenium-flow/shared/fault"
)

// ErrMissing is the cause when a key has no object.
var ErrMissing = errors.New("no such object")

const (
	// answerWithin gives up on a connection that died while the function was frozen.
	answerWithin = 2 * time.Second
	smallWithin  = 20 * time.Second
	// small is the most that is sent on a connection that may have died.
	small = 1 << 20
)

// Bucket is safe for concurrent use. A key starts with one of topology.Folders.
type Bucket struct {
	name string
	// quick reuses connections and gives up early. patient opens one for each
	// request, and is bounded by the context alone.
	quick, patient func() *s3.Client
}

// New sends no request, and builds its clients when they are first needed.
func New(cloud aws.Config, name string) *Bucket {
	client := func(limit time.Duration, tune func(*http.Transport)) func() *s3.Client {
		return sync.OnceValue(func() *s3.Client {
			return s3.NewFromConfig(cloud, func(o *s3.Options) {
				o.HTTPClient = awshttp.NewBuildableClient().WithTimeout(limit).WithTransportOptions(tune)
				o.EndpointOptions.UseDualStackEndpoint = aws.DualStackEndpointStateDisabled
				o.UsePathStyle = o.BaseEndpoint != nil
				o.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
				o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
			})
		})
	}
	return &Bucket{
		name:    name,
		quick:   client(smallWithin, func(t *http.Transport) { t.ResponseHeaderTimeout = answerWithin }),
		patient: client(0, func(t *http.Transport) { t.DisableKeepAlives = true }),
	}
}

// Put stores an object that is in memory. A key is written once, so sending it twice is safe.
func (b *Bucket) Put(ctx context.Context, key string, content []byte) error {
	return b.Write(ctx, key, bytes.NewReader(content), int64(len(content)))
}

// Get reads a small object whole.
func (b *Bucket) Get(ctx context.Context, key string) ([]byte, error) {
	out, err := b.quick().GetObject(ctx, &s3.GetObjectInput{Bucket: &b.name, Key: &key})
	if err != nil {
		return nil, explain(ctx, err)
	}
	defer func() { _ = out.Body.Close() }()
	content, err := io.ReadAll(out.Body)
	return content, explain(ctx, err)
}

// Delete succeeds when there is no such object.
func (b *Bucket) Delete(ctx context.Context, key string) error {
	_, err := b.quick().DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &b.name, Key: &key})
	return explain(ctx, err)
}

// explain keeps the reason why ctx ended, if it did, for errors.Is.
func explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	// A HEAD has no body to name its error in, and a copy's is not typed.
	if refusal, ok := errors.AsType[smithy.APIError](err); ok && (refusal.ErrorCode() == "NoSuchKey" || refusal.ErrorCode() == "NotFound") {
		return fault.New(fault.NotFound, "The stored content is gone.").Because(ErrMissing)
	}
	return diskfault.Or(err, fault.New(fault.Unavailable, "The server's store (S3) is not answering. Try again shortly.").
		Because(cmp.Or(context.Cause(ctx), err)))
}
