package httpjson

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
)

// ReadBody returns the request's body, or tooLarge() if it passes the limit.
func ReadBody(r *http.Request, limit int, tooLarge func() error) ([]byte, error) {
	if r.ContentLength > int64(limit) {
		return nil, tooLarge()
	}
	// Sized at once, since an upload would otherwise be copied as it grows.
	body := bytes.NewBuffer(make([]byte, 0, max(r.ContentLength, 0)+bytes.MinRead))
	if _, err := body.ReadFrom(io.LimitReader(r.Body, int64(limit)+1)); err != nil {
		return nil, fmt.Errorf("read the request's body: %w", err)
	}
	if body.Len() > limit {
		return nil, tooLarge()
	}
	return body.Bytes(), nil
}
