metric:
  index_lead: 每项指标为视频打出 0 到 1 的分数，排行榜上按百分制显示。各指标页面给出公式、现行参数、它的盲点，以及示例视频。
  unused: 可用但本站未评测的指标
  unused_text: 在 benchmark.yml 中写上指标名即可启用。
  unused_notice: 本站未评测这项指标。如需启用，请按下例把它写在 benchmark.yml 的 metrics 之下，再重新构建。
  idle_notice: 这项指标已启用，但不适用于本站的任何用例或视频。它需要哪些条件，见下文。
  chip_heading: 表格中简称“{short}”
  chip_unmeasured: 本站未评测
  all: 查看全部指标
  default_parameters: 默认参数
  diagnostic: 诊断指标
  parameters: 现行参数
  parameter: 参数
  value: 取值
  meaning: 含义
  signature: 签名
  shared: 共用方法
  source: 源文件与常数：
  constants: 下面是本指标的代码所经过的文件。对 worldatlas 自带的文件，还列出了本指标在其中用到的数值常数，它们是构建本站时从代码中读取的。
  cost: 开销：
  cost_link: 实测耗时
  rule: 排行榜规则
  rule_text: 表中显示各视频分数的平均值（百分制）。先算出每个视频的分数，再取平均；原始值的平均值绝不会被换算成分数。
  signature_is: 签名相同的分数才能相互比较：
sampling:
  title: 取帧方式
  even: >-
    从视频的 $N$ 帧中等间隔取 $T = \min(\mathtt{frames}, N)$ 帧。
  anchors: >-
    从视频的 $N$ 帧中等间隔取 $T = \min(\mathtt{frames}, N)$ 帧，其中只有 $A = \min(\mathtt{anchor\_count}, T)$ 个[锚帧](frames-and-terms.md#anchors)参与评分。
  every: 使用每一帧。
  first: 只对首帧评分。
  keyframes: >-
    镜头和场景在[运动模型的全部关键帧](motion-model.md#keyframes)上测量。证据从中等间隔列出 $T$ 帧：$T$ 等于 `frames`，关键帧不足时则全部列出。下表针对不带 `actions` 的用例。
  actions: >-
    镜头在[运动模型的关键帧](motion-model.md#keyframes)上测量；对带有 `actions` 的用例，除非帧率很高，每一帧都是关键帧。无论证据列出多少帧，逐帧数据都涵盖相邻两帧之间的每一步。
  pairs: >-
    略去条件帧后，各帧[与参考视频的帧配对](reference-alignment.md#pairing)，再从中等间隔取 $T$ 对进行比较：$T$ 等于 `frames`，配对不足时则全部比较。下表针对参考视频等长且没有输入的用例；其他情形下，实际比较的帧见逐帧数据 `frame` 或 `ends`。
  all_accepted: "设置 `frames: all` 则取每一帧。"
  all_refused: "本指标不接受 `frames: all`。"
  more: 详见[取帧、逐帧数据与记号](frames-and-terms.md)。
  video: 示例视频
  count: 证据列出的帧数
  indices: 帧下标
  example: "{frames} 帧，每秒 {fps} 帧"
parameter:
  frames: 采样帧数 $T$
  weights: Hugging Face 仓库或本地文件；签名中含有张量的摘要
  anchors: even 在采样帧中均匀取锚帧；seeded 是 WorldAtlas 的抽取方式，可能跳过第 0 帧
  anchor_count: 锚帧数 $A$
  anchor_seed: seeded 方式使用的种子
  steepness: 陡峭度 $\lambda$
  decay: 靠后帧的权重衰减率 $\alpha$
  brisque: opencv；或 piq，即使用 piq 的特征和 weights 指定的回归器文件
  brisque_bad: 画面过于平坦、无法拟合时采用的 BRISQUE 值
  dead_zone: 与局部均值之差小于此值时记为 0，使 BRISQUE 保持稳定
  max_width: 画面缩小到不超过此宽度
  keypoints: 每帧最多提取的 SIFT 关键点数
  ratio: 匹配时的比值检验阈值
  ransac_px: 内点与拟合结果的最大距离（像素）
  min_matches: 匹配点或内点少于此数时，这对帧视为无法匹配
  long_side: 画面缩放到的长边尺寸
  track_side: 跟踪角点时的长边尺寸
card:
  heading: 示例
  intro: 每组示例是同一用例的两个结果，在本指标上的分数（0 到 1）至少相差 {gap}。两个视频都不是静止的；用例有输入时，二者都从该输入开始。本站评分者更认可低分视频的组合不会展示。每次构建都会重新检查。
  manifest: 示例清单（JSON，含哈希和分数）
  input_image: 输入图像
  input_video: 给定片段
  reference_video: 参考视频（真实画面）
  verified: 输入已核验 · 同一用例 · 分差 {gap}
  same_prompt: 提示词相同 · 同一用例 · 分差 {gap}
  no_prompt: 未记录。
  high: 较高
  low: 较低
  no_preview: 本站未发布该视频的预览。
  prompt_note: 该用例没有可供匹配的输入，两个视频只是提示词相同。“较高”“较低”仅针对本指标。
  note: 两个视频都从输入开始：其首帧分别与输入有 {high} 和 {low} 个不同的匹配点。“较高”“较低”仅针对本指标。
  play: 同步播放
  pause: 暂停
  progress: 播放进度
  none_unmeasured: 没有示例：还没有视频在本指标上有分数。
  none_one_model: 没有示例：没有任何用例同时具备两个模型的分数。
  none_unverified: 没有示例：没有任何用例具备两个由本站评测、非静止且首帧与输入（如有）一致的视频。
  none_small_gap: 没有示例：同一用例下符合条件的视频，分差都不到 {gap}。
  none_raters: 没有示例：在分差足够大的用例上，本站的评分者都在某个问题上更认可分数最低的视频。
  reason: 得分较低的原因
  none_vetoed: 没有示例：所有符合条件的组合都已被维护者否决。
  raw: "{label}：{value}"
