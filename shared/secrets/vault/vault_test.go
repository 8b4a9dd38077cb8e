package vault

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/secrets/secret"
)

func TestAValueChangedInTheConsoleIsHiddenThoughNobodyTypesIt(t *testing.T) {
	var version, asked atomic.Int32
	cloud := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch _, action, _ := strings.Cut(r.Header.Get("X-Amz-Target"), "."); action {
		case "ListSecrets":
			asked.Add(1)
			fmt.Fprintf(w, `{"SecretList": [{"Name": "p/shop", "SecretVersionsToStages": {"v%d": ["AWSCURRENT"]}}]}`, version.Load())
		case "GetSecretValue":
			fmt.Fprintf(w, `{"VersionId": "v%d", "SecretString": "{\"key\": \"long-value-%[1]d\"}"}`, version.Load())
		default:
			fmt.Fprint(w, `{}`)
		}
	}))
	defer cloud.Close()
	config := aws.Config{Region: "us-east-1", BaseEndpoint: &cloud.URL, Credentials: aws.AnonymousCredentials{}}
	s := New(settings.Secrets{}, NewManager(config, "p/", store.New(dynamodb.NewFromConfig(config), "table")), "")
	scrubbed := func() string {
		var shield secret.Shield
		if err := s.LoadStored(t.Context(), &shield, 0); err != nil {
			t.Fatal(err)
		}
		return shield.Text("long-value-0 long-value-1")
	}
	scrubbed()
	version.Add(1)
	if scrubbed(); asked.Load() != 1 {
		t.Errorf("two calls listed the secrets %d times", asked.Load())
	}
	s.listAfter = time.Now().Add(-time.Second)
	if got := scrubbed(); got != "[secret:shop/key] [secret:shop/key]" {
		t.Errorf("got %s", got)
	}
}
