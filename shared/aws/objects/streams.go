package objects

import (
	"context"
	"io"
	"net/url"
	"time"

	"selenium-flow/shared/web/pageurl"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// Write stores the size bytes of content without holding them. It may read content
// more than once.
func (b *Bucket) Write(ctx context.Context, key string, content io.ReadSeeker, size int64) error {
	_, err := b.suiting(size).PutObject(ctx, &s3.PutObjectInput{Bucket: &b.name, Key: &key, Body: content, ContentLength: &size})
	return explain(ctx, err)
}

// Open streams an object of a known size. The caller closes the stream.
func (b *Bucket) Open(ctx context.Context, key string, size int64) (io.ReadCloser, error) {
	out, err := b.suiting(size).GetObject(ctx, &s3.GetObjectInput{Bucket: &b.name, Key: &key})
	if err != nil {
		return nil, explain(ctx, err)
	}
	return out.Body, nil
}

// Size gives an object's length in bytes.
func (b *Bucket) Size(ctx context.Context, key string) (int64, error) {
	out, err := b.quick().HeadObject(ctx, &s3.HeadObjectInput{Bucket: &b.name, Key: &key})
	if err != nil {
		return 0, explain(ctx, err)
	}
	return aws.ToInt64(out.ContentLength), nil
}

// Copy has S3 copy an object. The copy's life starts afresh, under its own folder's rule.
func (b *Bucket) Copy(ctx context.Context, from, to string) error {
	source := (&url.URL{Path: b.name + "/" + from}).EscapedPath()
	_, err := b.patient().CopyObject(ctx, &s3.CopyObjectInput{Bucket: &b.name, Key: &to, CopySource: &source})
	return explain(ctx, err)
}

// ReadURL presigns a GET that is answered with the given Content-Type and Content-Disposition.
func (b *Bucket) ReadURL(ctx context.Context, key, contentType, disposition string, lasts time.Duration) (string, error) {
	request, err := s3.NewPresignClient(b.quick()).PresignGetObject(ctx, &s3.GetObjectInput{
		Bucket: &b.name, Key: &key, ResponseContentType: &contentType, ResponseContentDisposition: &disposition,
		ResponseCacheControl: new("private, no-store"),
	}, s3.WithPresignExpires(lasts))
	if err != nil {
		return "", explain(ctx, err)
	}
	return request.URL, nil
}

// WriteURL presigns a PUT of exactly size bytes. A size of 0 is not part of a
// signature, and so binds nobody.
func (b *Bucket) WriteURL(ctx context.Context, key string, size int64, lasts time.Duration) (string, error) {
	request, err := s3.NewPresignClient(b.quick()).PresignPutObject(ctx,
		&s3.PutObjectInput{Bucket: &b.name, Key: &key, ContentLength: &size}, s3.WithPresignExpires(lasts))
	if err != nil {
		return "", explain(ctx, err)
	}
	return request.URL, nil
}

func (b *Bucket) suiting(size int64) *s3.Client {
	if size > small {
		return b.patient()
	}
	return b.quick()
}

// Origin is that of the bucket's presigned URLs, or empty if none can be made.
func (b *Bucket) Origin(ctx context.Context) string {
	address, _ := b.ReadURL(ctx, "any", "text/plain", "inline", time.Second)
	return pageurl.Origin(address)
}
