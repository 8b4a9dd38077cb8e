package cloud

import (
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
)

const (
	amzDate         = "20060102T150405Z"
	unsignedPayload = "UNSIGNED-PAYLOAD"
	maxPresignedFor = 7 * 24 * time.Hour
)

var authorization = regexp.MustCompile(`^AWS4-HMAC-SHA256 Credential=([^,]+), ?SignedHeaders=([^,]+), ?Signature=(\w+)$`)

// signature is what a request claims under Signature Version 4.
type signature struct {
	function, service string
	headers           []string
	at                time.Time
	value             string
	presigned         bool
}

// readSignature finds a signature in the Authorization header or the query.
func readSignature(r *http.Request) (signature, bool) {
	var s signature
	var credential, headers, date string
	if parts := authorization.FindStringSubmatch(r.Header.Get("Authorization")); parts != nil {
		credential, headers, s.value, date = parts[1], parts[2], parts[3], r.Header.Get("X-Amz-Date")
	} else {
		query := r.URL.Query()
		credential, headers = query.Get("X-Amz-Credential"), query.Get("X-Amz-SignedHeaders")
		s.value, date, s.presigned = query.Get("X-Amz-Signature"), query.Get("X-Amz-Date"), true
	}
	scope := strings.Split(credential, "/") // key, day, region, service, "aws4_request"
	at, err := time.Parse(amzDate, date)
	if len(scope) != 5 || err != nil {
		return signature{}, false
	}
	s.function, s.service = strings.TrimPrefix(scope[0], accessKeyPrefix), scope[3]
	s.headers, s.at = strings.Split(headers, ";"), at
	return s, true
}

// apiError is why a signature is refused.
type apiError struct {
	status        int
	code, message string
}

// verify signs the request again with the SDK's own signer, and compares. The
// body is nil for S3, whose requests declare their hash.
func (s signature) verify(r *http.Request, body []byte, key aws.Credentials, now time.Time) *apiError {
	if subtle.ConstantTimeCompare([]byte(s.expected(r, body, key)), []byte(s.value)) != 1 || s.value == "" {
		return &apiError{http.StatusForbidden, "SignatureDoesNotMatch", "The request's signature is not the one that we calculated"}
	}
	if !s.presigned {
		return nil
	}
	seconds, err := strconv.ParseInt(r.URL.Query().Get("X-Amz-Expires"), 10, 32)
	lasts := time.Duration(seconds) * time.Second
	if err != nil || lasts > maxPresignedFor {
		return &apiError{http.StatusBadRequest, "AuthorizationQueryParametersError", "X-Amz-Expires must be at most 604800 seconds"}
	}
	if now.After(s.at.Add(lasts)) {
		return &apiError{http.StatusForbidden, "AccessDenied", "Request has expired"}
	}
	return nil
}

// expected is the signature that the request should bear, or "" if it has none.
func (s signature) expected(r *http.Request, body []byte, key aws.Credentials) string {
	// The signer would drop a query that it cannot parse, and so not cover it.
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return ""
	}
	query.Del("X-Amz-Signature")
	again := &http.Request{
		Method: r.Method, Host: r.Host, Header: http.Header{},
		URL: &url.URL{Scheme: "http", Host: r.Host, Path: r.URL.Path, RawPath: r.URL.RawPath, RawQuery: query.Encode()},
	}
	for _, name := range s.headers {
		switch name {
		case "host":
		case "content-length":
			again.ContentLength = r.ContentLength
		default:
			again.Header[http.CanonicalHeaderKey(name)] = r.Header.Values(name)
		}
	}
	hash := cmp.Or(r.Header.Get("X-Amz-Content-Sha256"), unsignedPayload)
	if s.service != S3 {
		sum := sha256.Sum256(body)
		hash = hex.EncodeToString(sum[:])
	}
	signer := v4.NewSigner(func(o *v4.SignerOptions) {
		o.DisableURIPathEscaping = s.service == S3
		o.DisableHeaderHoisting = true
	})

	if !s.presigned {
		if signer.SignHTTP(r.Context(), key, again, hash, s.service, Region, s.at) != nil {
			return ""
		}
		_, value, _ := strings.Cut(again.Header.Get("Authorization"), "Signature=")
		return value
	}
	link, _, err := signer.PresignHTTP(r.Context(), key, again, hash, s.service, Region, s.at)
	if err != nil {
		return ""
	}
	_, value, _ := strings.Cut(link, "&X-Amz-Signature=")
	return value
}
