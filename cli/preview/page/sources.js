// The skeleton that a retargeted clip was made for, playing beside the character.
import {openAsset} from './asset.js';
import {decode} from './data.js';
import {add, apply, boxAround, centreOf, corners, fromPlacement, radiusOf, scaled, subtract} from './maths.js';
import {Pose} from './pose.js';
import {sketchSkeleton} from './skeleton.js';

/** @param {Pose} pose */
const boxOfJoints = (pose) => {
  const positions = pose.positions();
  return boxAround(pose.asset.figure.map((joint) => positions[joint])) || {low: [0, 0, 0], high: [0, 0, 0]};
};

/** @param {Pose} pose @param {number} clip @param {number} seconds */
function showClip(pose, clip, seconds) {
  const {runtime} = pose.asset;
  runtime.check(runtime.c.rbk_clip_sample(clip, seconds, pose.local, pose.count));
  pose.finish();
  return boxOfJoints(pose);
}

export class SourceClip {
  /**
   * @param {Pose} character Is overwritten. @param {import('./asset.js').Clip} retargeted
   * @param {Pose} pose Of the source's rig. @param {import('./asset.js').Clip} clip
   * @param {{start: number, speed: number}} timing
   */
  constructor(character, retargeted, pose, clip, timing) {
    this.pose = pose;
    this.clip = clip;
    this.timing = timing;
    // Whatever its unit, it starts as large as the character and as far above the ground.
    const own = showClip(character, retargeted.handle, 0), box = showClip(pose, clip.handle, timing.start);
    this.scale = radiusOf(own) / radiusOf(box) || 1;
    this.lift = own.low[1] - this.scale * box.low[1];
  }

  /** @param {number} seconds In the retargeted clip. @param {import('./maths.js').Vector} place Seen from above. */
  show(seconds, place) {
    const box = showClip(this.pose, this.clip.handle, this.timing.start + this.timing.speed * seconds);
    const [x, , z] = subtract(place, scaled(centreOf(box), this.scale));
    const world = fromPlacement({rotation: [0, 0, 0, 1], position: [x, this.lift, z]}, this.scale);
    const points = corners(box).map((corner) => apply(world, corner));
    return {
      points,
      /** @param {import('./sketch.js').Sketch} sketch @param {number} size */
      sketch: (sketch, size) => {
        sketchSkeleton(sketch.scene, this.pose, world, size, -1);
        const top = [place[0], points[7][1], place[2]];
        sketch.labels.push({text: `Source: ${this.clip.name}`, position: add(top, [0, 0.1, 0], size)});
      },
    };
  }
}

/** @param {Pose} character @param {import('./data.js').SourceData[]} sources @returns {Map<number, SourceClip>} */
export function openSources(character, sources) {
  const {runtime, clips} = character.asset, byClip = new Map();
  for (const source of sources) {
    const pose = new Pose(openAsset(runtime, decode(source.asset), []));
    for (const each of source.clips) {
      const retargeted = clips.find(({name}) => name === each.name);
      const clip = pose.asset.clips.find(({name}) => name === each.source);
      if (retargeted && clip) byClip.set(retargeted.index, new SourceClip(character, retargeted, pose, clip, each));
    }
  }
  return byClip;
}
