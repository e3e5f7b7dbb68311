package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
)

// outputFormat is the value of -o. Empty means tables.
type outputFormat string

func (o *outputFormat) String() string { return string(*o) }

func (o *outputFormat) Type() string { return "format" }

func (o *outputFormat) Set(value string) error {
	if value != "json" && value != "yaml" {
		return errors.New("use json or yaml")
	}
	*o = outputFormat(value)
	return nil
}

func (o *outputFormat) addFlag(command *cobra.Command) {
	command.Flags().VarP(o, "output", "o", "print a List of the objects, as json or yaml, instead of tables")
}

// write prints a value as JSON or YAML, or else the text that describes it.
func (o outputFormat) write(command *cobra.Command, value any, description string) (err error) {
	text := []byte(description)
	if o != "" {
		text, err = json.MarshalIndent(value, "", "  ")
		text = append(text, '\n')
	}
	if err == nil && o == "yaml" {
		text, err = yaml.JSONToYAML(text)
	}
	if err == nil {
		_, err = command.OutOrStdout().Write(text)
	}
	return err
}

func (o outputFormat) print(command *cobra.Command, reached *cluster, objects []v1alpha1.Object) error {
	if o == "" {
		return printTables(command, reached, objects)
	}
	return o.write(command, listOf(objects...), "")
}

// objectList is a List, as kubectl prints one.
type objectList struct {
	metav1.TypeMeta
	Items []v1alpha1.Object `json:"items"`
}

func listOf(objects ...v1alpha1.Object) objectList {
	for _, object := range objects {
		object.GetObjectKind().SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(v1alpha1.KindOf(object)))
		object.SetManagedFields(nil)
	}
	return objectList{metav1.TypeMeta{APIVersion: "v1", Kind: "List"}, append([]v1alpha1.Object{}, objects...)}
}

// printTables prints each kind as kubectl would, and then what does not fit in a row.
func printTables(command *cobra.Command, reached *cluster, objects []v1alpha1.Object) error {
	var text strings.Builder
	for _, kind := range v1alpha1.Kinds {
		ofKind := slices.DeleteFunc(slices.Clone(objects), func(object v1alpha1.Object) bool { return v1alpha1.KindOf(object) != kind })
		if len(ofKind) == 0 {
			continue
		}
		rows, err := reached.table(command.Context(), kind, ofKind)
		if err != nil {
			return err
		}
		text.WriteString("\n" + formatRows(rows))
	}
	for _, object := range objects {
		switch object := object.(type) {
		case *v1alpha1.FlareModel:
			text.WriteString(describeModel(object))
		case *v1alpha1.FlareForecast:
			text.WriteString(describeForecast(object, reached.now()))
		}
	}
	_, err := io.WriteString(command.OutOrStdout(), strings.TrimPrefix(text.String(), "\n"))
	return err
}

// table has the API server fill in the printer columns, so that they are defined once.
func (c *cluster) table(ctx context.Context, kind string, objects []v1alpha1.Object) ([][]string, error) {
	request := c.rest.Get().AbsPath("/apis", v1alpha1.GroupVersion.String()).Namespace(c.namespace).Resource(strings.ToLower(kind)+"s").
		SetHeader("Accept", "application/json;as=Table;v=v1;g=meta.k8s.io")
	if len(objects) == 1 {
		request = request.Param("fieldSelector", "metadata.name="+objects[0].GetName())
	}
	body, err := request.DoRaw(ctx)
	var table struct {
		ColumnDefinitions []metav1.TableColumnDefinition
		Rows              []struct {
			Cells  []json.RawMessage
			Object metav1.PartialObjectMetadata
		}
	}
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(body, &table); err != nil {
		return nil, err
	}
	wanted, namespaces := map[types.UID]bool{}, map[string]bool{}
	for _, object := range objects {
		wanted[object.GetUID()], namespaces[object.GetNamespace()] = true, true
	}
	rows := [][]string{{"NAMESPACE", strings.ToUpper(kind)}}
	for _, column := range table.ColumnDefinitions[1:] {
		if column.Priority == 0 {
			rows[0] = append(rows[0], strings.ToUpper(column.Name))
		}
	}
	for _, row := range table.Rows {
		if !wanted[row.Object.UID] {
			continue
		}
		cells := []string{row.Object.Namespace}
		for i, cell := range row.Cells {
			if table.ColumnDefinitions[i].Priority == 0 {
				cells = append(cells, cellText(cell))
			}
		}
		rows = append(rows, cells)
	}
	if len(namespaces) == 1 {
		for i := range rows {
			rows[i] = rows[i][1:]
		}
	}
	return rows, nil
}

func cellText(cell json.RawMessage) string {
	var text string
	if json.Unmarshal(cell, &text) != nil {
		return string(cell) // a number
	}
	return text
}

func formatRows(rows [][]string) string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = cmp.Or(strings.ReplaceAll(printable(cell), "\n", " "), "-")
		}
		fmt.Fprintln(columns, strings.Join(cells, "\t"))
	}
	_ = columns.Flush() // a Builder cannot fail
	return text.String()
}

// printable keeps text from files and services from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, text)
}
