/**
 * The acceptor and the handshake of every socket: {@code btl/tcp}, the control channel, ports, and
 * the link to {@code jmca run}.
 *
 * <p>Internal: it is exported only for jmca's own bundles, and may change in any release.
 */
@Export
@Version("1.0.0")
package org.jmca.support.net;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
