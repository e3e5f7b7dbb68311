<?xml version="1.0" encoding="UTF-8"?>
<message>
  <forecast simulated="false" trigger="Request" scale="AsReported" model="sha256:cd">
    <method>flare-operator/ops/&lt;a&amp;b&gt;</method>
    <issuetime>2015-03-11T00:00:00Z</issuetime>
    <predictionwindow>
      <starttime>2015-03-11T00:00:00Z</starttime>
      <endtime>2015-03-11T01:00:00Z</endtime>
    </predictionwindow>
  </forecast>
  <forecast simulated="true" trigger="Schedule" scale="Current" model="sha256:ab">
    <method>SIMULATED flare-operator/ops/&lt;a&amp;b&gt;</method>
    <issuetime>2015-03-11T00:00:00Z</issuetime>
    <predictionwindow>
      <starttime>2015-03-11T00:00:00Z</starttime>
      <endtime>2015-03-12T00:00:00Z</endtime>
    </predictionwindow>
    <group outcome="Flared">
      <forecasttype>Full Disk</forecasttype>
      <entry>
        <fluxbin name="M+"></fluxbin>
        <probability>
          <value>0.8123456789012345</value>
        </probability>
      </entry>
    </group>
    <group outcome="Flared">
      <forecasttype>Region</forecasttype>
      <sourceregion>
        <id scheme="NOAA_AR_numbering_scheme">2297</id>
        <id scheme="NOAA_AR_numbering_scheme">2298</id>
        <id scheme="HARP">5298</id>
        <location time="2015-03-11T00:00:00Z">S16E22</location>
      </sourceregion>
      <entry>
        <fluxbin name="M+"></fluxbin>
        <probability>
          <value>0.75</value>
        </probability>
      </entry>
    </group>
    <group outcome="Quiet">
      <forecasttype>Region</forecasttype>
      <sourceregion>
        <id scheme="NOAA_AR_numbering_scheme">2299</id>
        <id scheme="HARP">5300</id>
      </sourceregion>
      <entry>
        <fluxbin name="M+"></fluxbin>
        <probability>
          <value>0</value>
        </probability>
      </entry>
    </group>
  </forecast>
</message>
