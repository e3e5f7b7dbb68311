// Package testutil holds what only tests may import: fakes of the public services, the way to the real solar
// data, and real Kubernetes and S3 servers on loopback.
package testutil
