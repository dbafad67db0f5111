/**
 * Where data lies in memory, and how it is copied.
 *
 * <p><b>User memory</b> is a pair {@code (Object base, long offset)}. The base is an array of any
 * primitive type or a {@code MemorySegment}; the offset counts bytes and needs no alignment. Bytes
 * move as they are, in the machine's order. {@link org.jmca.spi.datatype.Memory} copies them.
 *
 * <p><b>Typed data</b> is {@code (base, offset, count, type)}. Element {@code i} has its origin at
 * {@code offset + i * type.extent()}. The <b>packed stream</b> is the data bytes of elements 0, 1,
 * 2 and so on with no gaps, and a <b>position</b> is the index of any byte in it. A {@link
 * org.jmca.spi.datatype.TypeMap} is immutable and keeps no cursor, so any thread may pack any range
 * at any time, and nothing needs freeing. {@link org.jmca.spi.datatype.Types} builds derived ones.
 *
 * <p>Copies allocate nothing once a thread is warm. Facades check bounds before a transfer starts;
 * a copy that still leaves its memory, or meets a closed arena, throws the JDK's own exception.
 */
@Export
@Version("1.1.0")
package org.jmca.spi.datatype;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
