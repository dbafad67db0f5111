package org.jmca.base;

import java.util.List;
import java.util.Map;

/**
 * A parameter as a tool sees it at one moment. All names are full, and the component is {@code
 * base} for a parameter of a whole framework.
 */
public record ParamInfo(
    String name,
    String framework,
    String component,
    String type,
    String value,
    String source,
    String defaultValue,
    int level,
    boolean settable,
    String help,
    Map<String, Integer> enumerators,
    List<String> synonyms) {}
