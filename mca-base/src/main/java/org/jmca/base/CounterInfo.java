package org.jmca.base;

/** A counter or a gauge as a tool sees it at one moment. */
public record CounterInfo(
    String name, String framework, String component, boolean gauge, long value, String help) {}
