// Package config holds the settings, and the statement of what is deployed.
package config
