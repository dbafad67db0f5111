package org.jmca.runtime.osc;

import org.jmca.spi.datatype.ElementKind;
import org.jmca.spi.osc.Flavor;

/**
 * What every member knows of a window, by rank.
 *
 * @param flavor where the memory comes from
 * @param sizes the bytes in each part
 * @param units the bytes in each member's unit of displacement
 * @param numbers what each member calls the window
 * @param kinds what the program sees in each part of a created window
 */
@SuppressWarnings("ArrayRecordComponent") // never compared, and read on every access
record WindowShape(Flavor flavor, long[] sizes, long[] units, int[] numbers, ElementKind[] kinds) {}
