package push

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"selenium-flow/shared/text/digest"
)

var errGone = errors.New("the connection does not exist")

// Connections is API Gateway's management API, of which one call is needed.
type Connections struct {
	// URL ends in /@connections.
	URL   string
	Cloud aws.Config
}

func (c Connections) post(ctx context.Context, connection string, message []byte) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL+"/"+url.QueryEscape(connection), bytes.NewReader(message))
	if err != nil {
		return err
	}
	credentials, err := c.Cloud.Credentials.Retrieve(ctx)
	if err != nil {
		return err
	}
	if err := v4.NewSigner().SignHTTP(ctx, credentials, request, digest.Hex(message), "execute-api", c.Cloud.Region, time.Now()); err != nil {
		return err
	}
	answer, err := c.Cloud.HTTPClient.Do(request)
	if err != nil {
		return fmt.Errorf("post to a connection: %w", err)
	}
	defer func() { _ = answer.Body.Close() }()
	_, _ = io.Copy(io.Discard, answer.Body)
	switch answer.StatusCode {
	case http.StatusOK:
		return nil
	case http.StatusGone:
		return errGone
	}
	return fmt.Errorf("post to a connection: status %d", answer.StatusCode)
}
