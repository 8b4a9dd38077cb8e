package topology

// Where a function makes EventBridge Scheduler's schedules.
const (
	// EnvScheduleGroup holds the name of their group.
	EnvScheduleGroup = "SF_SCHEDULE_GROUP"
	// EnvScheduleRole holds the ARN of the role with which they invoke the worker.
	EnvScheduleRole = "SF_SCHEDULE_ROLE"
	// EnvScheduleMaxDelay holds how late a firing may arrive and still run, such as 15m.
	EnvScheduleMaxDelay = "SF_SCHEDULE_MAX_DELAY"
)

// The event that the default bus gets for every finished run.
const (
	EventSource      = "selenium-flow"
	EventRunFinished = "Run Finished"
)
