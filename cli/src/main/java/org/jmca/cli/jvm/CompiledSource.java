package org.jmca.cli.jvm;

import java.nio.file.Path;

/** The classes of a program that is run from source. */
public record CompiledSource(Path classes, String mainClass) {}
