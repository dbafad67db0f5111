<?xml version="1.0" encoding="UTF-8"?>
<features name="jmca-@VERSION@" xmlns="http://karaf.apache.org/xmlns/features/v1.4.0">
  <!-- The start levels put both the library and the components before applications, at Karaf's 80. -->
  <feature name="jmca" version="@VERSION@" description="MPI for Java, with every component">
    <bundle start-level="70">mvn:org.jmca/mca-base/@VERSION@</bundle>
    <bundle start-level="70">mvn:org.jmca/jmca-spi/@VERSION@</bundle>
    <bundle start-level="70">mvn:org.jmca/jmca-support/@VERSION@</bundle>
    <bundle start-level="70">mvn:org.jmca/jmca-runtime/@VERSION@</bundle>
    <bundle start-level="70">mvn:org.jmca/jmca-api/@VERSION@</bundle>
    @COMPONENTS@
  </feature>
  <feature name="jmca-mpj" version="@VERSION@" description="jmca, and the API of MPJ Express">
    <feature version="@VERSION@">jmca</feature>
    <bundle start-level="70">mvn:org.jmca/jmca-mpj/@VERSION@</bundle>
  </feature>
</features>
