openapi: 3.1.0
info:
  title: flare serve
  version: v1
  description: >
    Solar flare forecasts. Act only on `allClear: Clear` in a reply with HTTP 200, and only until its `expiresAt`.
    Anything else, an error included, does not mean a quiet Sun.
servers:
  - url: ../..
security:
  - bearer: []
  - basic: []
  - {}
paths:
  /api/v1/forecasts:
    get:
      operationId: listForecasts
      summary: The present answer of every forecast that is shown
      parameters:
        - $ref: "#/components/parameters/allowSimulated"
      responses:
        "200":
          description: The forecasts, by namespace and name.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/List"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/forecasts/{namespace}/{name}:
    parameters:
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/name"
    get:
      operationId: getForecast
      summary: The present answer, with the forecast's numbers while they stand
      parameters:
        - $ref: "#/components/parameters/allowSimulated"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Forecast"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/forecasts/{namespace}/{name}/risk:
    parameters:
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/name"
    get:
      operationId: getRisk
      summary: The risk of a class of flare in one window, judged as `flare gate --below` does
      parameters:
        - {name: for, in: query, required: true, schema: {type: string}, example: 6h, description: The length of the window.}
        - {name: start, in: query, schema: {type: string}, example: 10h, description: A delay or a time. The default is now.}
        - {name: class, in: query, schema: {type: string}, example: X1, description: "From C1.0 to X10, or R1 to R3. The default is the target's."}
        - name: below
          in: query
          schema: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
          description: The probability under which the window can be Clear. Without it, the reply has the probability but is never Clear.
        - $ref: "#/components/parameters/allowSimulated"
      responses:
        "200":
          description: The answer for that window.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Risk"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/forecasts/{namespace}/{name}/history:
    parameters:
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/name"
    get:
      operationId: getHistory
      summary: The forecasts as they were issued, with what followed
      description: >
        The reply is streamed, and the connection is broken if it cannot be completed. The trailer
        Flare-Damaged-Records counts the records that could not be read. A period may span 20 years.
      parameters:
        - {name: from, in: query, schema: {type: string}, example: "2025-01-01", description: The first slot. The default is 27 days before the end.}
        - {name: to, in: query, schema: {type: string}, description: The time before which to stop. The default is the newest forecast.}
        - {name: format, in: query, schema: {enum: [json, csv], default: json}}
      responses:
        "200":
          description: The rows of `flare export`, oldest first.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/History"}
            text/csv: {}
        default: {$ref: "#/components/responses/Error"}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    basic: {type: http, scheme: basic, description: "Any user name, with the token as the password."}
  parameters:
    namespace: {name: namespace, in: path, required: true, schema: {type: string}}
    name: {name: name, in: path, required: true, schema: {type: string}}
    allowSimulated:
      name: allowSimulated
      in: query
      schema: {type: boolean, default: false}
      description: Lets a forecast of a simulated Sun be Clear, to rehearse a client.
  responses:
    Error:
      description: >
        400 for a bad or unknown parameter, 401 without the token, 404 for a forecast that is not shown, 413 and 414 for a
        request that is too large, 429 past the rate, and 503 while the cluster or the operator cannot be read.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}
  schemas:
    Time: {type: string, format: date-time}
    Probability: {type: number, minimum: 0, maximum: 1}
    AllClear: {enum: [Clear, NotClear, Unknown]}
    Answer:
      type: object
      required: [namespace, name, allClear, reason, message, current, simulated, asOf, expiresAt]
      properties:
        namespace: {type: string}
        name: {type: string}
        allClear: {$ref: "#/components/schemas/AllClear"}
        reason: {type: string, description: One word for programs.}
        message: {type: string, description: A sentence for people.}
        current: {type: boolean, description: "If false, there is no forecast or it has lapsed, and the reply has no probabilities."}
        stale: {type: string, description: How the forecast is out of date.}
        simulated: {type: boolean, description: The forecast is not of the real Sun.}
        asOf: {$ref: "#/components/schemas/Time", description: When the reply was judged.}
        expiresAt: {$ref: "#/components/schemas/Time", description: When to stop relying on it. This is at most a minute later.}
        target: {type: string, examples: [M1.0+/24h]}
        probability: {$ref: "#/components/schemas/Probability", description: The chance of such a flare anywhere on the Sun.}
      if: {properties: {current: {const: false}}}
      then: {not: {required: [probability]}, properties: {allClear: {not: {const: Clear}}}}
    List:
      type: object
      required: [forecasts]
      properties:
        forecasts: {type: array, items: {$ref: "#/components/schemas/Answer"}}
    Forecast:
      description: While `current`, it also has the other fields of the forecast in a FlareForecast's status, such as `basis` and `outlook`.
      $ref: "#/components/schemas/Answer"
      properties:
        issuedAt: {$ref: "#/components/schemas/Time"}
        validUntil: {$ref: "#/components/schemas/Time", description: The end of the target's window.}
        allClearUntil: {$ref: "#/components/schemas/Time", description: When the all-clear lapses unless it is renewed.}
        predictions: {type: array, items: {$ref: "#/components/schemas/Region"}, description: The most dangerous first.}
        unscored: {type: array, items: {$ref: "#/components/schemas/Region"}, description: Regions without a probability. They may still flare.}
        notes: {type: array, items: {type: string}}
    Region:
      type: object
      properties:
        noaa: {type: array, items: {type: integer}, description: NOAA's numbers for it.}
        harp: {type: integer, description: The number of its patch in HMI's magnetograms.}
        location: {type: string, examples: [S16E22]}
        observedAt: {$ref: "#/components/schemas/Time"}
        probability: {$ref: "#/components/schemas/Probability"}
        alarm: {type: boolean}
    Risk:
      $ref: "#/components/schemas/Answer"
      description: While `current`, it has these fields, and its `probability` is the window's.
      properties:
        class: {type: string, description: The smallest class that counts.}
        from: {$ref: "#/components/schemas/Time"}
        to: {$ref: "#/components/schemas/Time"}
        below: {$ref: "#/components/schemas/Probability"}
        issuedAt: {$ref: "#/components/schemas/Time"}
    History:
      type: array
      items:
        type: object
        description: The whole Sun or one region, in one forecast. It also has the other columns of `flare export`.
        required: [slot, issuedAt, validUntil, target, simulated, scope]
        properties:
          slot: {$ref: "#/components/schemas/Time"}
          issuedAt: {$ref: "#/components/schemas/Time"}
          validUntil: {$ref: "#/components/schemas/Time"}
          target: {type: string}
          simulated: {type: boolean}
          scope: {type: string, examples: [WholeDisk, Region, Unscored]}
          probability: {$ref: "#/components/schemas/Probability"}
          allClear: {$ref: "#/components/schemas/AllClear", description: The answer at the time of issue. It says nothing of now.}
          flared: {type: boolean, description: Absent until it is known.}
    Error:
      type: object
      required: [allClear, current, error]
      properties:
        allClear: {const: Unknown}
        current: {const: false}
        error: {type: string}
