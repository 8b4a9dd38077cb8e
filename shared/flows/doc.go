// Package flows holds saved flows, their runs and their schedules.
package flows
