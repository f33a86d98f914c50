language: 中文
separator: 、
footer: 由 worldatlas 生成。worldatlas 是 WorldAtlas 指标的独立实现。
theme:
  default: 切换到深色模式
  slate: 切换到浅色模式
nav:
  home: 首页
  leaderboard: 排行榜
  explore: 证据
  metrics: 指标
  method: 评测方法
  manual: 使用手册
  search: 搜索
home:
  eyebrow: 视频与世界模型评测
  lead: 这里的每个数字都能追溯到具体视频并自行复算；做不到的，都有明确标注。
  open_leaderboard: 查看排行榜
  submit: 提交模型
  count_videos: 有证据的视频
  count_metrics: 已评测的指标
  count_verified: 已核验的单元格
  count_historical: 历史值单元格
  all_rows: 查看全部 {count} 行
  check: 任何数字都可以自己核查
  trace: 追溯来源
  trace_text: 从单元格进入证据，可以一直看到单个视频的逐帧曲线、哈希，以及重新评测它的命令。
  audit: 审计网站
  audit_text: 只需一份网站副本，一条命令即可复算全部分数、区间和名次。
  rescore: 重新评测视频
  rescore_text: 如果手头有视频，审计还会核对全部哈希，并抽样重新评测。
dimension:
  quality: 画质
  quality_text: 画面能否长时间保持稳定？
  control: 可控性
  control_text: 模型是否照要求做了？
  geometry: 几何
  geometry_text: 这是不是同一个自洽的世界？
  other: 其他已发表指标
status:
  verified: 已核验
  verified_text: 每个用例都有现行证据
  partial: 不完整
  partial_text: 部分用例缺失或失败
  historical: 历史值
  historical_text: 已发表的汇总值，没有逐视频证据
  mismatch: 不一致
  mismatch_text: 我们的证据与已发表数值不符
  missing: 缺失
  missing_text: 既无证据也无汇总值
  reported: 作者自报
  reported_text: 由作者评测，本站尚未复评
board:
  intro: 分数范围为 0 到 100，越高越好。悬停、点按或聚焦任一单元格，即可查看它的依据。
  how: 名次如何得出
  search: 查找模型
  only_verified: 仅看已核验
  hide_reported: 隐藏作者自报
  download: 下载
  all_cases: 全部用例
  any: 全部
  columns: 维度
  rank: 名次
  unranked: 不参与排名
  model: 模型
  control: 对照
  overall: 总分
  overall_is: "总分是{metrics}的平均值；静止或起始画面与输入不符的视频计 0 分。"
  overall_is_historical: "总分是已发表的{metrics}的平均值。"
  left_out: "因所有行都没有而未计入：{metrics}。"
  stills_allowed: 本测试集允许静止视频，它们照常计分。
  parts: "含 {used}/{listed} 项指标"
  in_overall: 计入总分
  definition: 定义
  about: 了解{metric}
  digest: 引用这批结果时请注明数据摘要
  no_rows: 没有符合筛选条件的行。
  chart: 对比指标
  chart_note: 横线为 95% 置信区间。空心标记表示没有完整证据。
rank:
  exact: 在 {cases} 个用例上按总分排第 {rank} 名，与其他各行的差距都超出了噪声范围。
  range: 在 {cases} 个用例上按总分排第 {rank} 名；考虑噪声后，名次可能在第 {low} 到第 {high} 之间。
  historical: 不参与排名：其总分来自已发表的汇总值，而非逐视频证据。
  partial: 不参与排名：部分用例没有现行分数。
  missing: 不参与排名：没有总分。
  zeroed: 不参与排名：超过一半的视频静止，或起始画面与输入不符。
  short_partial: 证据不完整
  short_zeroed: 多数视频计 0 分
tip:
  complete: "{expected} 个视频中有 {scored} 个具备现行证据。"
  partial: "{expected} 个视频中只有 {scored} 个有分数，此处是它们的平均值。"
  historical: 这是已发表的汇总值，没有与之对应的逐视频证据，无法在本站复算。
  historical_overall: 它是该行计入总分的 {count} 个单元格的平均值。
  progress: 我们自己的证据目前覆盖 {expected} 个视频中的 {scored} 个。
  gaps: "没有分数的用例：{gaps}。"
  gap: "{count} 个{reason}"
  bounds: 补齐其余用例后，最终结果会在 {low} 到 {high} 之间。
  interval: "95% 置信区间：{low} 至 {high}。"
  overall: 先对每个视频在各项总分指标上取平均，再对用例取平均。
  zeroed: "{count} 个视频计 0 分：{still} 个静止，{different} 个起始画面不符。"
  none_zeroed: 没有视频因静止或起始画面不符而计 0 分。
  reported: 这些视频由作者自行评测。计算过程已核对，但本站尚未重新评测。
  mismatch: 已发表的数值为 {published}；签名相同的证据得出 {ours}。单元格显示的是我们的结果。
  agrees: 与签名相同的已发表数值 {published} 一致。
  not_comparable: 另有已发表的汇总值 {published}，但其签名不同或没有签名，两者不可比较。
  error_ref: "已发表的平均原始误差：{value}。"
  samples: 该汇总值涵盖 {count} 个用例。
  source: "来源：{source}。日期：{date}。"
  not_given: 未注明
  open_evidence: 查看证据
  open_source: 查看来源
missing:
  weights: 未评测：无法获取或读取权重 {weights}。在 benchmark.yml 中把 metrics.{metric}.weights 设为本地文件即可解决。
  no_evidence: 没有任何视频有分数，也没有已发表的汇总值。
  unpublished: 这一项没有已发表的汇总值，本站也未评测。
  error_ref: 已发表的只有平均原始误差。误差必须先逐视频换算再取平均，因此无法由它得出分数。
  no_overall: 没有总分，因为构成总分的指标在这里都没有数值。
reason:
  no_video: 缺少视频
  unscored: 尚未评测
  undecodable: 无法读取
  truncated: 文件被截断
  too_short: 不足 2 帧
  too_large: 超出大小限制
  case_file: 缺少可读的输入图或参考视频
  timeout: 评测超时
  crash: 评测进程崩溃
  changed: 评测期间文件被改动
  error: 评测出错
field:
  sample_id: 用例
  suite: 测试集
  style: 风格
  environment: 环境
  scene: 场景
  prompt: 提示词
  prompt_source: 提示词来源
metric:
  index_lead: 每项指标为视频打出 0 到 1 的分数。各指标页面给出公式、现行参数、它的盲区，以及经过核验的示例。
  unused: 可用但本站未评测的指标
  unused_text: 在 benchmark.yml 中写上指标名即可启用。
  diagnostic: 诊断指标
  parameters: 现行参数
  parameter: 参数
  value: 取值
  meaning: 含义
  signature: 签名
  sampling: "从视频的 N 帧中取 T = min(frames, N) 帧，下标为 round(i(N−1)/(T−1))。WorldAtlas 的页面写的是每个解码帧，但其已发表的分数只用 12 帧；设为 frames: all 则评测每一帧。"
  cost: 开销：
  cost_link: 计时方法
  rule: 排行榜规则
  rule_text: 单元格的值是各视频分数的平均值乘以 100。先算出每个视频的分数，再取平均；平均后的原始值绝不会被换算成分数。
  in_overall: 本指标计入总分。
  not_in_overall: 本指标在本站不计入总分。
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
term:
  distance: 与首个锚帧的风格距离
  to_previous: 与前一帧的相似度
  to_first: 与首帧的相似度
  to_prompt: 与提示词的相似度
  brisque: BRISQUE（越低越好）
  gradient_cosine: 与首帧的梯度余弦
  energy: 梯度能量
  difference: 与前一帧的平均差值
  cut: 此处发生切换
  psnr: PSNR（dB）
  ssim: SSIM
  motion: 相对前一帧的运动量
  residual: 光流对齐后的残差
  error: 对极误差中位数（像素）
  inliers: 内点数
  matches: 匹配数
  keypoints: 关键点数
  from_start: 与起始视角的距离
  overlap: 重叠比例
  tracked: 是否跟踪成功
  shift_x: 画面右移量
  shift_y: 画面下移量
  zoom: 缩放量
  keystone: 梯形畸变
  parallax: 视差
  asked: 要求的运镜（编号）
card:
  heading: 示例
  intro: 每组示例是同一用例的两个结果，在本指标上至少相差 {gap}。两个视频都不是静止的，且每次构建都会重新核验。
  manifest: 审计清单（含哈希、分数和匹配数据）
  input: 输入图
  verified: 输入已核验 · 同一评测用例 · 分差 {gap}
  no_prompt: 未记录。
  high: 较高
  low: 较低
  no_preview: 没有预览：该视频超出了本站的媒体额度，或构建时不在本地。
  note: 两个视频的首帧都通过了与输入图的几何匹配（分别有 {high} 和 {low} 个不同的匹配点）。“较高”“较低”仅针对本指标。
  play: 同步播放
  pause: 暂停
  progress: 播放进度
  none_unmeasured: 没有示例：还没有视频在本指标上有分数。
  none_one_model: 没有示例：没有任何用例同时具备两个模型的分数。
  none_unverified: 没有示例：没有任何用例具备两个由本站评测、非静止且首帧均通过核验的视频。
  none_small_gap: 没有示例：同一用例下通过核验的视频，分差都不到 {gap}。
  none_vetoed: 没有示例：所有符合条件的组合都已被维护者否决。
fault:
  blur: 模糊
  noise: 噪点
  hue_drift: 色相漂移
  fade: 渐暗
  flicker: 闪烁
  style_drift: 风格漂移
  cut: 镜头切换
  warp: 扭曲
  freeze: 冻结
  black_out: 黑屏
  soft_start: 开头模糊
  re_encoding: 重新编码
  resolution: 尺寸减半
  frame_rate: 帧率减半
probe:
  title: 各指标能看到什么
  lead: 我们给正常视频逐一加入缺陷，每种分四档强度，然后重新评测。已发表的公式保持原样；它的弱点会在这里如实列出，由其他指标来弥补。
  heat_map: 指标对缺陷的响应
  reading: "大字是最强一档时分数的平均变化（百分制），小字是分数与强度的秩相关系数在各视频上的平均值。粗体表示指标能看到该缺陷：分数至少下降 {points} 分，且相关系数不高于 −{correlation}。方框标出该指标本应检测的缺陷。正号表示该缺陷反而使分数上升。"
  faults: 缺陷
  changes: 不应有影响的改动
  curves: 每条曲线是某种缺陷从无到最强时的平均分数，数字是分数的变化（百分制）。
  sees: 能看到
  uneven: 下降不稳定
  blind: 看不到
  rewards: 反而加分
  source_own: 数据来自本评测集的 {count} 个视频。
  source_real: 数据来自微软 LatentSpatialMemory 项目主页（MIT 许可）的 {count} 个世界模型视频，使用默认参数。
  source_controls: 数据来自演示中的 {count} 个 steady 对照片段，使用默认参数。
  unprobed: "未做探测："
  misses: 未达标之处
  miss: "{metric}对它本应检测的缺陷（{fault}）响应不足：变化 {change} 分，相关系数 {correlation}。"
  unseen: "本站评测的指标都不能稳定地看到这种缺陷：{fault}。"
  all_seen: 每种缺陷都至少能被一项指标看到。
  correlations: 指标之间的相关性
  correlations_text: 在本评测集全部已评测视频上计算的 Spearman 秩相关系数。接近 1 的两项指标，反映的基本是同一件事。
  too_few: 已评测的视频太少，无法计算指标之间的相关性。
explore:
  needs_script: 本页需要 JavaScript。证据同时以普通文件形式发布，清单见
  nothing: 本站的测试集都没有逐视频证据。
  failed: 无法加载此视图。
  unknown: "本站没有 {name}，已改为显示其他内容。"
  cell: 分数
  case: 用例
  model: 模型
  versus: 两两对比
  views: 视图
  metric: 指标
  against: 对比对象
  score: 分数
  note: 备注
  distribution: 分数分布
  mean: 平均分
  interval: 95% 置信区间
  scored: 已评测
  status: 状态
  worst_first: 全部用例（最差的在前）
  find_case: 查找用例
  more: 再显示 {count} 个
  frame: 帧
  frames: 帧下标
  hash: 视频 SHA-256
  first_frame: 首帧
  motion: 发生运动的像素比例
  terms: 逐帧数据
  term: 曲线
  command: 在评测目录中运行以下命令即可复算
  copy: 复制
  copied: 已复制
  all_results: 该用例的全部结果
  evidence_file: 证据文件
  no_score: "没有分数：{reason}"
  not_applicable: 不适用
  still: 静止，总分计 0
  different: 起始画面不符，总分计 0
  first_verified: 已与输入图核验一致
  first_inconclusive: 无法判定
  first_different: 是另一幅画面
  film_strip: 帧序列
  organisation: 机构
  link: 链接
  shape: 视频
  shape_text: "{width}×{height}，{fps} fps，{frames} 帧，{seconds} 秒（{count} 个）"
  strengths: 各类用例上的表现
  slice: 类别
  cases: 用例数
  from_overall: 相对其总分
  no_slices: 用例没有风格、环境或场景信息，无法分类统计。
  worst: 最差的用例
  difference: 差值
  won_lost: 胜–负用例数
  ahead: "{one} 领先于 {other}，差距超出噪声范围。"
  tied: "{one} 与 {other} 的差距在噪声范围之内。"
  untested: 两者并非都参与排名，因此不检验它们的差距。
  widest: 差距最大的用例
  alone: 没有其他模型可供对比。
