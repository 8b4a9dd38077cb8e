package cloud

import (
	"net/http"
	"path"
	"path/filepath"

	"selenium-flow/local/emulator/scheduler"
	"selenium-flow/shared/config/topology"
)

// Scheduler is the name that EventBridge Scheduler's requests are signed for.
const Scheduler = "scheduler"

// The one group of schedules, and the role that they run with.
const (
	ScheduleGroup = "selenium-flow"
	ScheduleRole  = "arn:aws:iam::" + Account + ":role/selenium-flow-scheduler"
)

var scheduleARNPrefix = ARNPrefix(Scheduler) + "schedule/" + ScheduleGroup + "/"

func openScheduler(dir string) (*scheduler.Scheduler, error) {
	return scheduler.Open(scheduler.Config{
		File: filepath.Join(dir, "schedules.db"), ARNPrefix: scheduleARNPrefix,
		Group: ScheduleGroup, Role: ScheduleRole, Target: FunctionARN(topology.Worker),
	})
}

// Schedules is the Scheduler, with its clock.
func (c *Cloud) Schedules() *scheduler.Scheduler { return c.scheduler }

var schedulerOperations = map[string]string{http.MethodPost: "CreateSchedule", http.MethodDelete: "DeleteSchedule"}

func (e endpoint) serveScheduler(w http.ResponseWriter, r *http.Request, call Call) {
	var answer struct {
		ScheduleArn string `json:",omitempty"`
	}
	refusal := &scheduler.Error{Status: http.StatusNotFound, Code: "UnknownOperationException", Message: "The emulator only creates and deletes schedules"}
	switch folder, name := path.Split(call.Path); folder + call.Operation {
	case "/schedules/CreateSchedule":
		answer.ScheduleArn, refusal = e.scheduler.Create(name, call.Body)
	case "/schedules/DeleteSchedule":
		refusal = e.scheduler.Delete(r.URL.Query().Get("groupName"), name)
	}
	if refusal != nil {
		WriteError(w, Scheduler, refusal.Status, refusal.Code, refusal.Message)
		return
	}
	writeJSON(w, http.StatusOK, answer)
}
