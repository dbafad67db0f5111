package org.jmca.runtime.dynamic;

import java.util.function.Supplier;
import org.jmca.runtime.control.ListenSettings;
import org.jmca.runtime.joined.Joins;
import org.jmca.runtime.progress.ProgressEngine;

/** What a rank's ports, and its calls to other ports, work with. */
public record PortSetup(
    ListenSettings listening, ProgressEngine progress, Joins joins, Supplier<String> pmlProtocol) {}
