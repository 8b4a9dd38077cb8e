package load_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"selenium-flow/shared/aws/objects"
	"selenium-flow/tests/awsfault"
	"selenium-flow/tests/harness"
)

// orphans lists the objects that no lifecycle rule will delete and that no item mentions.
func orphans(t *testing.T, s *harness.Stack) []string {
	var items strings.Builder
	for _, item := range s.Items(t) {
		if item["pk"] != "suspects" {
			fmt.Fprint(&items, item)
		}
	}
	return slices.DeleteFunc(s.ObjectKeys(t), func(key string) bool { return !objects.Lasts(key) || strings.Contains(items.String(), key) })
}

// wantNoOrphans makes every note a day older, and has reconcile see to them.
func wantNoOrphans(t *testing.T, s *harness.Stack) {
	notes, err := s.DB.Query(t.Context(), &dynamodb.QueryInput{
		TableName: &s.Table, ConsistentRead: new(true), KeyConditionExpression: new("pk = :pk"),
		ExpressionAttributeValues: map[string]types.AttributeValue{":pk": &types.AttributeValueMemberS{Value: "suspects"}},
	})
	must(t, err)
	for i, note := range notes.Items {
		note["sk"] = &types.AttributeValueMemberS{Value: fmt.Sprintf("%015d-%d", time.Now().Add(-24*time.Hour).UnixMilli(), i)}
		_, err := s.DB.PutItem(t.Context(), &dynamodb.PutItemInput{TableName: &s.Table, Item: note})
		must(t, err)
	}
	t.Logf("%d objects are orphans before the sweep", len(orphans(t, s)))
	must(t, s.Trigger("reconcile"))
	if left := orphans(t, s); len(left) > 0 {
		t.Errorf("nothing names or expires %q", left)
	}
}

func TestAChangeThatIsCutOffLeavesNoObject(t *testing.T) {
	s, _ := onScriptedGrid(t)
	c, operator, flow := s.Client(t), s.Admin(t), object{"steps": []object{{"tool": "screenshot"}}}
	for _, name := range []string{"stays", "goes"} {
		c.OK(http.MethodPut, "/flows/"+name, flow)
		harness.Fetch(t, http.MethodPut, c.OK(http.MethodPost, "/files/uploads", object{"filename": name}).Text("url"), nil, []byte(name)).Want(t, http.StatusOK)
	}
	c.OK(http.MethodGet, "/files", nil)
	refusing := func(match awsfault.Match, work func()) {
		defer s.AWS().Inject(awsfault.Fault{Match: match, Effect: awsfault.Fail, Status: http.StatusBadRequest, Code: "AccessDenied"}).Off()
		work()
	}
	refusing(awsfault.Match{Operation: "UpdateItem", Contains: "flow#"}, func() { c.Do(http.MethodPut, "/flows/stays", flow).Want(t, http.StatusServiceUnavailable) })
	refusing(awsfault.Match{Operation: "DeleteItem", Contains: "file#"}, func() {
		operator.Do(http.MethodDelete, "/admin/workspaces/"+c.Workspace+"/files/stays", nil).Want(t, http.StatusServiceUnavailable)
	})
	refusing(awsfault.Match{Operation: "DeleteObject"}, func() {
		c.OK(http.MethodDelete, "/flows/goes", nil)
		operator.OK(http.MethodDelete, "/admin/workspaces/"+c.Workspace+"/files/goes", nil)
	})

	must(t, s.Trigger("reconcile"))
	if left := orphans(t, s); len(left) != 3 {
		t.Fatalf("while the changes might still be going, the orphans are %q, want 3", left)
	}
	wantNoOrphans(t, s)
	c.OK(http.MethodGet, "/flows/stays", nil)
	harness.Fetch(t, http.MethodGet, c.OK(http.MethodGet, "/files/files/stays", nil).Text("url"), nil, nil).Want(t, http.StatusOK)
}
