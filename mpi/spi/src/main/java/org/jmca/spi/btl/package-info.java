/**
 * The btl framework: transports that carry tagged fragments of bytes between two ranks.
 *
 * <h2>Selection</h2>
 *
 * Every component is queried once at start-up, and every module on offer stays. An offer's priority
 * is its exclusivity. The runtime publishes each module's {@linkplain
 * org.jmca.spi.btl.BtlModule#address address}. When a rank first sends to a peer, the runtime asks
 * its modules to {@linkplain org.jmca.spi.btl.BtlModule#connect connect}, most exclusive first,
 * with the address of the peer's module of the same name and wire version. The first endpoint
 * serves that direction. The other direction is chosen by the peer, and may differ.
 *
 * <p>A module delivers nothing before {@link org.jmca.spi.btl.BtlModule#start}. It connects on the
 * service thread, outside the rank's lock, and is asked only about peers that it {@linkplain
 * org.jmca.spi.btl.BtlModule#reaches reaches}. Those may belong to another job.
 *
 * <h2>Sending</h2>
 *
 * Under the rank's lock the sender claims room, writes the fragment in place, and commits it, or
 * has the endpoint {@linkplain org.jmca.spi.btl.BtlEndpoint#send do all three}. A claim that is
 * never committed has no effect. A refused claim is tried again at a later poll, so a transport
 * that regains room while the sender sleeps must wake it. A committed fragment belongs to the
 * transport, which delivers it once, whole and in order, or else tells the rank that it {@linkplain
 * org.jmca.spi.RankView#cannotReach cannot reach} the peer. The loss of a peer that the rank no
 * longer {@linkplain org.jmca.spi.RankView#dependsOn depends on} is no failure.
 *
 * <h2>Lending</h2>
 *
 * A transport whose peer can read this rank's memory may {@linkplain
 * org.jmca.spi.btl.BtlEndpoint#lend lend} a fragment instead of copying it. A lent fragment keeps
 * its place in the order and counts as one. The sender leaves its memory alone while the endpoint
 * {@linkplain org.jmca.spi.btl.BtlEndpoint#hasLoans has loans}, and is woken when the peer's
 * handler has returned. Lending is optional: the default methods refuse. A network that reads
 * remote memory takes only {@linkplain org.jmca.spi.btl.BtlEndpoint#lendNative native loans}, and
 * its receiver may {@linkplain org.jmca.spi.btl.Route#findLanding ask} where the bytes belong.
 *
 * <h2>Remote access</h2>
 *
 * A module may offer {@link org.jmca.spi.btl.RemoteAccess}, which windows use. Its operations are
 * no fragments, and no swap pauses them. So a module that has been replaced is polled, and is not
 * stopped, until its last window has been freed.
 *
 * <h2>Receiving</h2>
 *
 * A module activates a {@link org.jmca.spi.Progress.Source} while it has anything to watch, and its
 * poll hands each fragment to {@link org.jmca.spi.btl.Route#deliver}. The bytes belong to the
 * transport again when that returns. Handlers always accept, may send, and never poll. Delivering
 * one fragment per peer and poll, or as many as the route asks for, lets a waiting receive return
 * before the next message is taken for an unexpected one. An arrival must wake a sleeping rank: see
 * {@link org.jmca.spi.Doorbell}.
 *
 * <p>A module that can tell cheaply whether a peer's next fragment has come may also {@linkplain
 * org.jmca.spi.btl.Route#offer offer} an {@link org.jmca.spi.btl.Inlet}, and withdraws it when it
 * stops or releases the peer. That is optional, and spares a blocking receive its request.
 *
 * <h2>Parting</h2>
 *
 * When no communicator joins two ranks of different jobs any more, the runtime brings their traffic
 * to rest, and each has its modules {@linkplain org.jmca.spi.btl.BtlModule#release release} the
 * other. A module that keeps memory or descriptors for each peer frees them then. A peer that has
 * died is released too, whatever was under way.
 *
 * <h2>Closing</h2>
 *
 * A transport keeps nothing for a successor. The runtime pauses the routes and polls until each
 * peer has received as many fragments as were sent. It then calls {@link
 * org.jmca.spi.btl.BtlModule#stop} and closes the module's scope. No callback may follow. When one
 * rank makes a new module, so does every rank that has the component, and the new ones connect to
 * each other while the old ones still carry traffic.
 */
@Export
@Version("2.1.0")
package org.jmca.spi.btl;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
