package app

import (
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/config/topology"
)

// lambdaEnvironment points the SDK at a server that has one table and two
// secrets. It leaves the first stalls reads of the table unanswered.
func lambdaEnvironment(t *testing.T, authOff bool, stalls int32) {
	t.Helper()
	var reads atomic.Int32
	cloud := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		raw, _ := io.ReadAll(r.Body)
		switch body := string(raw); {
		case strings.Contains(body, `"the-table"`) && reads.Add(1) <= stalls:
			<-r.Context().Done()
		case strings.Contains(body, `"the-table"`), strings.Contains(body, `"blank"`):
			_, _ = io.WriteString(w, `{}`)
		case strings.Contains(body, `"token"`):
			_, _ = io.WriteString(w, `{"SecretString":"s3cret"}`)
		default:
			w.WriteHeader(http.StatusBadRequest)
			_, _ = io.WriteString(w, `{"__type":"ResourceNotFoundException","message":"no such thing"}`)
		}
	}))
	t.Cleanup(cloud.Close)

	document := settings.Defaults()
	document.Values.Grid.URL, document.Values.Auth.Off = cloud.URL, authOff
	file := filepath.Join(t.TempDir(), "settings.json")
	if err := document.Write(file); err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{
		topology.EnvSettingsFile: file, topology.EnvTable: "the-table", topology.EnvTokenSecret: "token",
		"AWS_REGION": "us-east-1", "AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_ENDPOINT_URL": cloud.URL, "AWS_ENDPOINT_URL_DYNAMODB": cloud.URL, "AWS_ENDPOINT_URL_SECRETS_MANAGER": cloud.URL,
		"AWS_IGNORE_CONFIGURED_ENDPOINT_URLS": "false",
	} {
		t.Setenv(name, value)
	}
}

func TestItStartsDespiteADeadConnection(t *testing.T) {
	lambdaEnvironment(t, false, 1)
	a, err := start(slog.Default(), needs{true, true})
	if err != nil {
		t.Fatal(err)
	}
	r := httptest.NewRequest(http.MethodGet, "/", nil)
	r.Header.Set("Authorization", "Bearer s3cret")
	if principal, err := a.Guard.Bearer(r); principal == nil {
		t.Errorf("the stored token was refused: %v", err)
	}
}

func TestOnlyAuthOffStartsWithoutAToken(t *testing.T) {
	lambdaEnvironment(t, true, 0)
	t.Setenv(topology.EnvTokenSecret, "")
	if a, err := start(slog.Default(), needs{true, true}); err != nil || !a.Guard.IsOff() {
		t.Errorf("got %v", err)
	}
}

func TestWhatStopsAStart(t *testing.T) {
	for _, c := range []struct{ name, value, want string }{
		{topology.EnvTokenSecret, "", "auth is on and SF_TOKEN_SECRET is not set"},
		{topology.EnvTokenSecret, "blank", "token is empty"},
		{topology.EnvTokenSecret, "gone", "from the secret gone"},
		{topology.EnvTable, "gone", "no such thing"},
		{topology.EnvTable, "", "SF_TABLE is not set"},
		{topology.EnvSettingsFile, "gone.json", "gone.json"},
		{"AWS_REGION", "", "AWS_REGION"},
	} {
		t.Run(c.name+"="+c.value, func(t *testing.T) {
			lambdaEnvironment(t, false, 0)
			t.Setenv("AWS_DEFAULT_REGION", "")
			t.Setenv(c.name, c.value)
			if _, err := start(slog.Default(), needs{true, true}); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}
