// Flare-inbox stands in for Slack in the tutorial: it prints the text of each message that is posted to it.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net/http"
)

func main() {
	address := flag.String("listen", "127.0.0.1:8091", "the address to listen on")
	flag.Parse()
	log.Fatal(http.ListenAndServe(*address, http.HandlerFunc(printMessage)))
}

func printMessage(reply http.ResponseWriter, request *http.Request) {
	var message struct{ Text string }
	if err := json.NewDecoder(request.Body).Decode(&message); err != nil {
		http.Error(reply, err.Error(), http.StatusBadRequest)
		return
	}
	fmt.Printf("%s\n\n", message.Text)
}
