package recorder

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"time"

	"selenium-flow/shared/config/topology"
	"selenium-flow/shared/wait"
)

var errTokenSpent = errors.New("the server does not know the upload token")

func (r recorder) upload(ctx context.Context, token, file string) error {
	ctx, cancel := context.WithTimeout(ctx, r.Wait)
	defer cancel()
	for {
		err := r.tryUpload(ctx, token, file)
		if err == nil || errors.Is(err, errTokenSpent) {
			// Another server on this Grid made the token, or an answer was lost.
			return nil
		}
		if wait.Sleep(ctx, time.Second) != nil {
			return err
		}
	}
}

func (r recorder) tryUpload(ctx context.Context, token, file string) error {
	video, err := os.Open(file)
	if err != nil {
		return err
	}
	defer func() { _ = video.Close() }()
	info, err := video.Stat()
	if err != nil {
		return err
	}
	claim, _ := json.Marshal(struct {
		Token string `json:"pass"`
		Size  int64  `json:"size"`
	}{token, info.Size()})
	var place struct{ URL string }
	answer, err := send(ctx, http.MethodPost, r.APIURL+topology.RecorderUpload, bytes.NewReader(claim), int64(len(claim)))
	if err == nil {
		err = json.Unmarshal(answer, &place)
	}
	if err == nil {
		_, err = send(ctx, http.MethodPut, place.URL, video, info.Size())
	}
	if err == nil {
		_, err = send(ctx, http.MethodPost, r.APIURL+topology.RecorderDone, bytes.NewReader(claim), int64(len(claim)))
	}
	return err
}

// send's errors leave out the address, which may be signed.
func send(ctx context.Context, method, address string, body io.Reader, size int64) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, body)
	if err != nil {
		return nil, errors.New("the server gave no address to upload to")
	}
	if request.ContentLength = size; method == http.MethodPost {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		failed, _ := errors.AsType[*url.Error](err)
		return nil, failed.Err
	}
	defer func() { _ = response.Body.Close() }()
	switch response.StatusCode {
	case http.StatusOK:
		return io.ReadAll(response.Body)
	case http.StatusUnauthorized:
		return nil, errTokenSpent
	}
	return nil, fmt.Errorf("%s answered %d", method, response.StatusCode)
}
