/**
 * The codec of every message on a socket, apart from a transport's fragments. A message is a
 * record, which {@link org.jmca.support.wire.RecordCodec} writes field by field.
 *
 * <p>Internal: it is exported only for jmca's own bundles, and may change in any release.
 */
@Export
@Version("1.0.0")
package org.jmca.support.wire;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
