/**
 * What a component may use beside the SPI: files that the processes of a host share, and the place
 * in the program that a call came from. The packages below this one are internal.
 */
@Export
@Version("1.1.0")
package org.jmca.support;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
