package cloud_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"selenium-flow/local/emulator/cloud"
	"selenium-flow/tests/awsfault"
)

var (
	bucket = aws.String(cloud.Bucket)
	object = aws.String("files/a b+c/é%.txt")
)

// send makes a request as a page would, and returns its status and body.
func send(t *testing.T, method, url, body string) (int, string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	must(t, err)
	request.Header.Set("Origin", "http://page.invalid")
	answer, err := http.DefaultClient.Do(request)
	must(t, err)
	defer func() { _ = answer.Body.Close() }()
	text, err := io.ReadAll(answer.Body)
	must(t, err)
	return answer.StatusCode, string(text)
}

func TestBucketSurvivesARestart(t *testing.T) {
	dir := t.TempDir()
	first := start(t, cloud.Config{Dir: dir})
	_, err := s3.NewFromConfig(first.SDKConfig("test")).PutObject(t.Context(), &s3.PutObjectInput{Bucket: bucket, Key: object, Body: strings.NewReader("kept")})
	must(t, err)
	must(t, first.Close())

	second := start(t, cloud.Config{Dir: dir})
	calls := second.Record(awsfault.Match{Service: cloud.S3})
	store := s3.NewFromConfig(second.SDKConfig("test"))
	got, err := store.GetObject(t.Context(), &s3.GetObjectInput{Bucket: bucket, Key: object})
	must(t, err)
	if text, err := io.ReadAll(got.Body); err != nil || string(text) != "kept" {
		t.Errorf("got %q, %v", text, err)
	}
	_, err = store.HeadObject(t.Context(), &s3.HeadObjectInput{Bucket: bucket, Key: object})
	must(t, err)
	listed, err := store.ListObjectsV2(t.Context(), &s3.ListObjectsV2Input{Bucket: bucket, Prefix: aws.String("files/a b")})
	must(t, err)
	if len(listed.Contents) != 1 || *listed.Contents[0].Key != *object {
		t.Errorf("listed %+v", listed.Contents)
	}
	if got := operations(calls); got != "GetObject HeadObject ListObjectsV2" {
		t.Errorf("recorded %s", got)
	}
}

func TestPresignedLinks(t *testing.T) {
	c := start(t, cloud.Config{})
	presigner := s3.NewPresignClient(s3.NewFromConfig(c.SDKConfig("test")))
	upload, err := presigner.PresignPutObject(t.Context(), &s3.PutObjectInput{Bucket: bucket, Key: object})
	must(t, err)
	if status, body := send(t, http.MethodPut, upload.URL, "private"); status != http.StatusOK {
		t.Fatalf("the upload gave %d %s", status, body)
	}
	download, err := presigner.PresignGetObject(t.Context(), &s3.GetObjectInput{
		Bucket: bucket, Key: object, ResponseContentDisposition: aws.String(`attachment; filename="a b"`),
	})
	must(t, err)
	unsigned, _, _ := strings.Cut(download.URL, "?")
	signedAt := func(at time.Time, seconds string) string {
		request, err := http.NewRequest(http.MethodGet, unsigned+"?X-Amz-Expires="+seconds, nil)
		must(t, err)
		link, _, err := v4.NewSigner().PresignHTTP(t.Context(), c.Credentials("test"), request, "UNSIGNED-PAYLOAD", cloud.S3, cloud.Region, at,
			func(o *v4.SignerOptions) { o.DisableURIPathEscaping = true })
		must(t, err)
		return link
	}

	for name, want := range map[string]struct {
		method, url string
		status      int
		says        string
	}{
		"valid":           {"GET", download.URL, 200, "private"},
		"still valid":     {"GET", signedAt(time.Now().Add(-time.Hour), "7200"), 200, "private"},
		"expired":         {"GET", signedAt(time.Now().Add(-time.Hour), "3599"), 403, "expired"},
		"over a week":     {"GET", signedAt(time.Now(), "604801"), 400, "604800"},
		"unsigned":        {"GET", unsigned, 403, "browsers"},
		"another key":     {"GET", strings.Replace(download.URL, "files/", "flows/", 1), 403, "SignatureDoesNotMatch"},
		"another method":  {"DELETE", download.URL, 403, "SignatureDoesNotMatch"},
		"a longer life":   {"GET", strings.Replace(download.URL, "Expires=900", "Expires=901", 1), 403, "SignatureDoesNotMatch"},
		"an added option": {"GET", download.URL + "&response-content-type=text/html", 403, "SignatureDoesNotMatch"},
	} {
		if status, body := send(t, want.method, want.url, ""); status != want.status || !strings.Contains(body, want.says) {
			t.Errorf("%s: got %d %s, want %d saying %q", name, status, body, want.status, want.says)
		}
	}
}
