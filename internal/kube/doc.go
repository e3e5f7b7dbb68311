// Package kube holds everything that ties the forecaster to Kubernetes, apart from the API's types and the
// controllers' steps. The folders that it builds on know nothing of Kubernetes.
//
// A spec comes in through convert and resolve, which turn it into the product's own types and into sources that
// can be read. Package reconcile runs a kind's steps and writes its status, and batch moves heavy steps into Jobs.
// Package operator puts these together as a program.
package kube
