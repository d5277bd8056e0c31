// Drives the agent as an editor would, with standard requests only.
// usage: node session.js host|dump|gpu AGENT PROGRAM_OR_DUMP SOURCE
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { DebugClient } = require('@vscode/debugadapter-testsupport');

const [mode, agent, subject, source] = process.argv.slice(2);
const notRun = 77;
const client = new DebugClient('env', agent, 'warpglass', {}, true);
client.defaultTimeout = 120000;
const cudaGdb = process.env.WARPGLASS_TEST_CUDA_GDB ?? '';

const ask = async (command, args) => (await client.send(command, args)).body;
const lineOf = mark => fs.readFileSync(source, 'utf8').split('\n').findIndex(line => line.endsWith(`MARK:${mark}`)) + 1;

/** Sends a request that moves the program, and gives the stop with its innermost frame. */
async function move(command, args) {
    const [event] = await Promise.all([client.waitForEvent('stopped'), ask(command, args)]);
    const { threadId, reason } = event.body;
    assert.ok((await ask('threads')).threads.some(thread => thread.id === threadId));
    const { stackFrames } = await ask('stackTrace', { threadId, levels: 1 });
    assert.equal(stackFrames.length, 1);
    return { threadId, reason, frame: stackFrames[0] };
}

async function launchTo(args, breakpoints) {
    await Promise.all([client.waitForEvent('initialized'), client.launch({ program: subject, args, cudaGdb })]);
    await ask('setBreakpoints', { source: { path: source }, breakpoints });
    await ask('setExceptionBreakpoints', { filters: [] });
    return move('configurationDone');
}

async function localsOf(frame) {
    const { scopes } = await ask('scopes', { frameId: frame.id });
    const { variables } = await ask('variables', { variablesReference: scopes[0].variablesReference });
    return Object.fromEntries(variables.map(each => [each.name, each]));
}

const evaluate = (frame, expression) => ask('evaluate', { expression, frameId: frame.id, context: 'watch' });

async function bytesOf(variable, offset, count) {
    const read = await ask('readMemory', { memoryReference: variable.memoryReference, offset, count });
    return { bytes: Buffer.from(read.data, 'base64'), unreadable: read.unreadableBytes };
}

/** Checks the listing round a frame, and gives the instruction that is next. */
async function disassembleAt(frame) {
    const { instructions } = await ask('disassemble', {
        memoryReference: frame.instructionPointerReference, instructionOffset: -2000, instructionCount: 2002 });
    assert.equal(instructions.length, 2002);
    assert.equal(instructions[0].presentationHint, 'invalid');
    assert.equal(instructions[2000].address, frame.instructionPointerReference);
    assert.equal(instructions[2000].line, frame.line);
    assert.match(instructions[2000].instruction, /^\w/);
    return instructions[2001];
}

async function stepInstructionAndLine(stop) {
    const next = await disassembleAt(stop.frame);
    const stepped = await move('next', { threadId: stop.threadId, granularity: 'instruction' });
    assert.equal(stepped.frame.instructionPointerReference, next.address);
    const later = await move('next', { threadId: stop.threadId });
    assert.deepEqual([later.reason, later.frame.line], ['step', stop.frame.line + 1]);
}

async function runToEnd(threadId) {
    const [exited] = await Promise.all([client.waitForEvent('exited'), ask('continue', { threadId })]);
    assert.equal(exited.body.exitCode, 0);
}

/** In block 1, thread 77 of samples/big_grid with two blocks, or thread 0 of its dump. */
async function inspectKernel(frame, i) {
    const locals = await localsOf(frame);
    assert.equal(locals.i.value, `${i}`);
    const members = await ask('variables', { variablesReference: locals.p.variablesReference });
    assert.equal(members.variables[1].value, `${i / 2 + 1}`);
    assert.equal((await evaluate(frame, 'v * 2')).result, `${i}`);
    assert.equal((await bytesOf(locals.x, 4 * 300, 4)).bytes.readFloatLE(), 300);
    const tile = await bytesOf(locals.tile, 4 * 255, 8);
    // A dump ends with the array, and a GPU has more.
    assert.deepEqual([tile.bytes.readFloatLE(), tile.unreadable], [i - i % 256 + 255, mode === 'dump' ? 4 : 0]);
}

const sessions = {
    async host() {
        let printed = '';
        client.on('output', event => printed += event.body.output);
        const stop = await launchTo([], [{ line: lineOf('callee'), condition: 'number == 3' },
                                         { line: lineOf('after'), logMessage: 'sum {total};' }]);
        assert.deepEqual([stop.reason, stop.frame.line, stop.frame.source.path], ['breakpoint', lineOf('callee'), source]);
        assert.equal((await localsOf(stop.frame)).number.value, '3');
        const squares = await evaluate(stop.frame, 'squares');
        assert.equal((await bytesOf(squares, 4 * 12, 4)).bytes.readInt32LE(), 144);
        await assert.rejects(evaluate(stop.frame, 'nothing'), /No symbol/);
        await stepInstructionAndLine(stop);
        assert.equal((await move('stepOut', { threadId: stop.threadId })).frame.name, 'tour');
        await runToEnd(stop.threadId);
        assert.match(printed, /sum 3;\n(.*\n)*sum 45;\n/);
        assert.match(printed, /total=45/);
    },

    async dump() {
        await client.initializeRequest();
        const { frame } = await move('launch', { dump: subject, cudaGdb });
        await inspectKernel(frame, 0);
        await disassembleAt(frame);
    },

    async gpu() {
        const stop = await launchTo(['2'], [{ line: lineOf('body'), condition: 'blockIdx.x == 1 && threadIdx.x == 77' }]);
        assert.deepEqual([stop.frame.name, stop.frame.line], ['saxpy', lineOf('body')]);
        await inspectKernel(stop.frame, 333);
        await stepInstructionAndLine(stop);
        await runToEnd(stop.threadId);
    },
};

if (mode === 'gpu' && !fs.existsSync('/dev/nvidiactl') && !fs.existsSync('/dev/dxg')) {
    console.log('needs a GPU');
    process.exit(notRun);
}
client.start().then(sessions[mode]).finally(() => client.stop());
